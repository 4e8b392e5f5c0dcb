/* The files that reports name for failed tests. */
#include "read_text.h"

typedef struct {
    const char *name, *path, *text, *expected;
} Case;

/* JSON is written with single quotes here. */
static const Case cases[] = {
    {"junit", "r.xml",
     "<testsuite name='s'>"
     "<testcase classname='Cart' name='fine'>"
     "<system-out>[[ATTACHMENT|fine.png]]</system-out></testcase>"
     "<testcase classname='Cart' name='sum'>"
     "<properties><property name='attachment1' value='a.txt'/>"
     "<property name='attachments_dir' value='out'/></properties>"
     "<system-out>[[ATTACHMENT|C:\\w\\sum[2].png]]\n[[ATTACHMENT|b.zip|{}]] [[ATTACHMENT|a.txt]]"
     "[[ATTACHMENT|https://example.org/c.png]] [[ATTACHMENT|shots/[en]]] [[ATTACHMENT|half"
     "</system-out><failure message='no'/></testcase>"
     "<testcase classname='Cart' name='tax'><failure/></testcase></testsuite>",
     "Cart sum a.txt;Cart sum C:/w/sum[2].png;Cart sum b.zip;Cart sum shots/[en];"},
    {"junit-retry", "r.xml",
     "<testsuite name='s' failures='0'><testcase name='t'><failure/>"
     "<system-err>[[ATTACHMENT|first.png]]</system-err></testcase><testcase name='t'/></testsuite>",
     "s t first.png;"},
    {"trx", "r.trx",
     "<TestRun><Results><UnitTestResult testId='1' testName='Ok' outcome='Passed'>"
     "<ResultFiles><ResultFile path='ok.png'/></ResultFiles></UnitTestResult>"
     "<UnitTestResult testId='2' testName='Sum' outcome='Failed'>"
     "<ResultFiles><ResultFile path='host\\sum.png'/></ResultFiles></UnitTestResult></Results>"
     "<TestDefinitions><UnitTest id='2'><TestMethod className='Shop.Cart'/></UnitTest>"
     "</TestDefinitions></TestRun>",
     "Shop.Cart Sum host/sum.png;"},
    {"nunit", "r.xml",
     "<test-run><test-case name='Sum' fullname='Cart.Sum' result='Failed'><attachments><attachment>"
     "<filePath>/w/sum.png</filePath></attachment></attachments></test-case></test-run>",
     "Cart Sum /w/sum.png;"},
    {"allure", "1-result.json",
     "{'uuid':'1','name':'sum','status':'failed','labels':[{'name':'suite','value':'Cart'}],"
     "'attachments':[{'source':'a.png'}],'steps':[{'steps':[{'attachments':[{'source':'b.txt'}]}]}]"
     "}",
     "Cart sum a.png;Cart sum b.txt;"},
    {"playwright", "r.json",
     "{'config':{'rootDir':'/w'},'suites':[{'title':'cart.ts','specs':[{'title':'sum','tests':["
     "{'status':'flaky','results':[{'status':'failed','retry':0,'attachments':[{'path':'/w/0.png'},"
     "{'body':'AAAA'}]},{'status':'passed','retry':1,'attachments':[{'path':'/w/1.zip'}]}]}]}]}]}",
     "cart.ts sum /w/0.png;"},
    {"ctrf", "r.json",
     "{'results':{'tests':[{'suite':'Cart','name':'sum','status':'failed','attachments':["
     "{'path':'file:///w/a.png'},{'path':'data:image/png;base64,AA'},{'path':'2'},{'path':'3'},"
     "{'path':'4'},{'path':'5'},{'path':'6'},{'path':'7'},{'path':'8'},{'path':'9'}]}]}}",
     "Cart sum /w/a.png;Cart sum 2;Cart sum 3;Cart sum 4;Cart sum 5;Cart sum 6;Cart sum 7;"
     "Cart sum 8;"},
};

static void test_case(gconstpointer data)
{
    const Case *one = data;
    g_autofree char *text = g_strdelimit(g_strdup(one->text), "'", '"');
    g_autoptr(Document) document = read_text(one->path, text);
    const Record *record = document->records->pdata[0];
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < array_length(record->attachments); i++) {
        const Attachment *file = &g_array_index(record->attachments, Attachment, i);
        g_string_append_printf(found, "%s %s %s;", file->suite, file->name, file->path);
    }
    g_assert_cmpstr(found->str, ==, one->expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strconcat("/attachments/", cases[i].name, NULL);
        g_test_add_data_func(name, &cases[i], test_case);
    }
    return g_test_run();
}
