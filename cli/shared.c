/* The options that the commands have in common. */
#include "cli/command.h"

static const fk_option format_option[] = {
    {"format", FK_STRING, CLI_FIELD(collapse.format), "NAME",
     "read this format, rather than recognising it by content"},
    {0},
};

const fk_option cli_differential_option[] = {
    {"differential", FK_CHOICE, CLI_FIELD(collapse.differential), "yes|no",
     "whether folded lines end in two counts (default: if all do)"},
    {0},
};

static const fk_option general_options[] = {
    {"output", FK_STRING, CLI_FIELD(output), "FILE",
     "write here, replacing the file only on success", 0, 'o'},
    {"compat", FK_FLAG, CLI_FIELD(collapse.compat), NULL,
     "spell frames exactly as the tool that this replaces does"},
    {"threads", FK_INTEGER, CLI_FIELD(collapse.threads), "N",
     "use at most this many threads (default: one for each processor, up to 8)"},
    {"quiet", FK_FLAG, CLI_FIELD(quiet), NULL, "print errors only", 0, 'q'},
    {"help", FK_FLAG, CLI_FIELD(help), NULL, "show the options", FK_LEGACY, 'h'},
    {"version", FK_FLAG, CLI_FIELD(version), NULL, "show the version"},
    {0},
};

void cli_add_shared_groups(cli_command *command)
{
    FK_PUSH(command->groups, (cli_group){"Shaping", fk_shape_option_table, CLI_FIELD(shape)});
    FK_PUSH(command->groups, (cli_group){"General", general_options});
    if (command->format)
        return;
    FK_PUSH(command->groups, (cli_group){NULL, format_option});
    for (const fk_format_row *row = fk_formats; row->name; row++)
        if (row->format->options)
            FK_PUSH(command->groups, (cli_group){row->name, row->format->options, .is_format = true,
                                                 .is_borrowed = true});
}
