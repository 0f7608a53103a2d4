/* jcmd Thread.dump_to_file -format=json:
 *
 *     {"threadDump": {"time": ..., "threadContainers": [{"threads": [{"tid": "3", "name": "main",
 *                                                      "state": "RUNNABLE", "stack": [...]}]}]}}
 */
#include "collapse/json.h"
#include "collapse/jstack/threads.h"

static void read_thread(fk_java_dump *dump, fk_json *json)
{
    bool is_virtual = false;
    dump->is_open = true;
    dump->state = FK_JAVA_UNSTATED; /* as it stays before JDK 25 */
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "tid"))
            fk_put(fk_cleared(&dump->id), fk_json_text(json));
        else if (fk_is(key, "name"))
            fk_put(fk_cleared(&dump->name), fk_json_text(json));
        else if (fk_is(key, "state"))
            fk_java_note_state(dump, fk_json_text(json));
        else if (fk_is(key, "virtual"))
            is_virtual = fk_is(fk_json_text(json), "true");
        else if (fk_is(key, "stack"))
            FK_EACH_ITEM(i, json)
                fk_java_add_frame(dump, fk_json_text(json));
    }
    if (is_virtual && !dump->name.length)
        fk_put_string(&dump->name, FK_UNNAMED_VIRTUAL_THREAD);
    fk_java_end_thread(dump);
}

static void read_container(fk_java_dump *dump, fk_json *json)
{
    FK_EACH_MEMBER(key, json)
        if (fk_is(key, "threads"))
            FK_EACH_ITEM(i, json)
                read_thread(dump, json);
}

static void read_dump(fk_java_dump *dump, fk_json *json)
{
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "time"))
            fk_java_note_time(dump, fk_json_text(json));
        else if (fk_is(key, "threadContainers"))
            FK_EACH_ITEM(i, json)
                read_container(dump, json);
    }
}

static void read_document(void *dump, fk_json *json)
{
    FK_EACH_MEMBER(key, json)
        if (fk_is(key, "threadDump"))
            read_dump(dump, json);
}

void fk_read_java_json(fk_reader *reader)
{
    fk_java_dump dump = {.reader = reader, .lists_virtual_threads = true};
    fk_read_json(reader, read_document, &dump);
    fk_java_end_dump(&dump);
}
