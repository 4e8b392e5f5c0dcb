project('cidash', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
python = import('python').find_installation('python3')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DCIDASH_VERSION="@0@"'.format(meson.project_version()),
  '-DPCRE2_CODE_UNIT_WIDTH=8',
  # Ubuntu 22.04 has GLib 2.72.
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72',
  cc.get_supported_arguments(
    '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla',
    '-Wwrite-strings', '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', '-fno-sanitize-recover=all', language: 'c')
endif

libraries = [cc.find_library('m', required: false), dependency('threads')]
foreach name : [
  'glib-2.0', 'gmime-3.0', 'json-c', 'libarchive', 'libcmark', 'libcurl', 'libpcre2-8',
  'libxml-2.0', 'libxxhash', 'libzstd', 'sqlite3', 'zlib',
]
  libraries += dependency(name, include_type: 'system')
endforeach

# Optional: it takes a sixth off a large build. The sanitizers bring an allocator of their own.
allocator = get_option('b_sanitize') == 'none' ? cc.find_library('mimalloc', required: false) : []

# Each folder adds its own files to these lists.
sources = []
embedded = []
subdir('action')
subdir('src')
cidash = executable('cidash', 'src/cli/main.c', dependencies: [allocator, core], install: true)
subdir('man')
subdir('packaging')
# The copy of the source that `cidash init` writes has no tests.
if import('fs').is_dir('tests')
  subdir('tests')
endif
