<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{site.title}}: {{owner.name}}{{^owner}}incidents{{/owner}}</title>
  <id>urn:cidash:feed:{{id}}{{#owner}}:{{owner_id}}{{/owner}}</id>
  <updated>{{updated}}</updated>
  <author><name>{{site.title}}</name></author>
  <generator version="{{site.version}}">cidash</generator>
  <link rel="self" href="{{base}}{{path}}"/>
  <link href="{{base}}{{owner.href}}{{^owner}}index.html{{/owner}}"/>
  {{#entries}}
  <entry>
    <title>{{#is_fix}}Fixed{{/is_fix}}{{^is_fix}}Broken{{/is_fix}}: {{name}}{{#where}} on {{where}}{{/where}}{{#on_branch}} ({{name}}){{/on_branch}}</title>
    <id>urn:cidash:incident:{{id}}:{{#is_fix}}fixed{{/is_fix}}{{^is_fix}}broken{{/is_fix}}</id>
    <updated>{{updated}}</updated>
    <link href="{{base}}{{href}}{{^href}}failures.html{{/href}}"/>
    <summary>{{sentence}}{{#headline}} Error: {{headline}}{{/headline}}{{#suspect}} Suspect: {{commit.name}}, “{{subject}}”.{{/suspect}}</summary>
  </entry>
  {{/entries}}
  {{#regressions}}
  <entry>
    <title>Worse: {{#largest}}{{figure.name}}, {{shift}}{{/largest}}{{#others}}, and {{others}}{{/others}}</title>
    <id>urn:cidash:figures:{{id}}</id>
    <updated>{{began}}{{^began}}{{updated}}{{/began}}</updated>
    <link href="{{base}}{{^others}}{{largest.figure.href}}{{^largest.figure.href}}benchmarks.html{{/largest.figure.href}}{{/others}}{{#others}}benchmarks.html{{/others}}"/>
    <summary>At {{run.name}}{{#run.commit}}, commit {{name}}{{/run.commit}}.{{#changes.items}} {{figure.name}} went from {{before}} to {{after}}{{#where}} on {{where}}{{/where}}.{{/changes.items}}</summary>
  </entry>
  {{/regressions}}
  {{#slowdowns}}
  <entry>
    <title>Slower: {{test.name}}{{#step}}step “{{step}}” of {{/step}}{{#is_queue}}the queue of {{/is_queue}}{{series.name}}{{#other_jobs}} and {{other_jobs}}{{/other_jobs}}{{#where}} on {{where}}{{/where}}</title>
    <id>urn:cidash:slowdown:{{id}}</id>
    <updated>{{began}}{{^began}}{{updated}}{{/began}}</updated>
    <link href="{{base}}run-times.html#slower"/>
    <summary>It went from {{before.text}} to {{after.text}} in {{leader.name}}, {{#is_drift}}gradually since {{since.run.name}}{{/is_drift}}{{^is_drift}}{{#shifts}}mostly {{/shifts}}at {{since.run.name}}{{#since.run.commit}}, commit {{name}}{{/since.run.commit}}{{/is_drift}}.{{#cause}} Most of that is the step “{{step}}”.{{/cause}}</summary>
  </entry>
  {{/slowdowns}}
  {{#flakes}}
  <entry>
    <title>Flaky: {{name}}</title>
    <id>urn:cidash:flake:{{id}}</id>
    <updated>{{updated}}</updated>
    <link href="{{base}}{{test.href}}{{^test.href}}flaky.html{{/test.href}}"/>
    <summary>{{sentence}}</summary>
  </entry>
  {{/flakes}}
  {{#disabled}}
  <entry>
    <title>Disabled: {{name}}</title>
    <id>urn:cidash:disabled:{{id}}</id>
    <updated>{{updated}}</updated>
    <link href="{{base}}{{test.href}}"/>
    <summary>Not run since {{run.name}}.{{#reason}} Reason: {{reason}}{{/reason}}</summary>
  </entry>
  {{/disabled}}
</feed>
