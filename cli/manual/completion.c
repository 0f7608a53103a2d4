#include "cli/manual/manual.h"
#include "collapse/formats.h"
#include "core/map.h"
#include "render/svg/palette.h"

/* Puts a backslash before each byte that is in `special`. */
static void put_escaped(fk_buffer *out, fk_text text, const char *special)
{
    for (size_t i = 0; i < text.length; i++) {
        if (strchr(special, text.data[i]))
            fk_put_byte(out, '\\');
        fk_put_byte(out, text.data[i]);
    }
}

/* What the shells complete for one option name. Formats share names, but not always choices. */
typedef struct completion {
    const fk_option *option;
    fk_buffer words;
} completion;

static void add_words(completion *entry, const fk_option *option)
{
    fk_buffer list = {0};
    if (option->kind == FK_CHOICE)
        fk_put_string(&list, option->value);
    else if (strcmp(option->name, "format") == 0)
        fk_put_format_names(&list);
    else if (strcmp(option->name, "colors") == 0)
        fk_put_palette_names(&list);
    for (size_t i = 0; i < list.length; i++)
        if (list.data[i] != ',')
            fk_put_byte(&entry->words, (char)(list.data[i] == '|' ? ' ' : list.data[i]));
    if (list.length)
        fk_put_byte(&entry->words, ' ');
    fk_buffer_free(&list);
}

static fk_map collect_completions(const cli_command *command)
{
    fk_map all = {0};
    for (size_t i = 0; i < command->groups.count; i++) {
        for (const fk_option *option = command->groups.items[i].options; option->name; option++) {
            completion *entry = FK_MAP_ENTRY(&all, fk_text_of(option->name), completion);
            entry->option = entry->option ? entry->option : option;
            add_words(entry, option);
        }
    }
    return all;
}

static void free_completions(fk_map *all)
{
    for (size_t i = 0; i < fk_map_count(all); i++)
        fk_buffer_free(&FK_MAP_AT(all, i, completion)->words);
    fk_map_free(all);
}

/* `put` gets each subcommand in turn. */
static void put_each(fk_buffer *out, const cli_command *command,
                     void (*put)(fk_buffer *out, const cli_command *subcommand))
{
    for (cli_subcommand *const *describe = command->subcommands; describe && *describe;
         describe++) {
        cli_command subcommand = (*describe)();
        put(out, &subcommand);
        free(subcommand.groups.items);
    }
}

static void put_bash_options(fk_buffer *out, const cli_command *command)
{
    fk_map all = collect_completions(command);
    fk_put_string(out, "    case $option in\n");
    for (size_t i = 0; i < fk_map_count(&all); i++) {
        completion *entry = FK_MAP_AT(&all, i, completion);
        if (entry->words.length)
            fk_put_format(out, "    --%s) words='%s' ;;\n", entry->option->name,
                          fk_buffer_string(&entry->words));
    }
    fk_put_string(out, "    esac\n    [[ $word == -* ]] && words='");
    for (size_t i = 0; i < fk_map_count(&all); i++) {
        const fk_option *option = FK_MAP_AT(&all, i, completion)->option;
        fk_put_format(out, "--%s ", option->name);
        if (option->traits & FK_NEGATABLE)
            fk_put_format(out, "--no-%s ", option->name);
    }
    fk_put_string(out, "'\n");
    free_completions(&all);
}

static void put_bash_word(fk_buffer *out, const cli_command *subcommand)
{
    fk_put_format(out, "%s ", cli_last_word(subcommand));
}

static void put_bash_branch(fk_buffer *out, const cli_command *subcommand)
{
    fk_put_format(out, "    *:%s)\n", cli_last_word(subcommand));
    put_bash_options(out, subcommand);
    fk_put_string(out, "    ;;\n");
}

void cli_put_bash_completion(fk_buffer *out, const cli_command *command)
{
    fk_put_format(
        out,
        "_flamekit_%s() {\n"
        "    local word=${COMP_WORDS[COMP_CWORD]#=} option=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
        "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n",
        command->name);
    if (command->subcommands) {
        fk_put_string(out, "    case $COMP_CWORD:${COMP_WORDS[1]} in\n    1:*)\n    words='");
        put_each(out, command, put_bash_word);
        fk_put_string(out, "'\n");
    }
    put_bash_options(out, command);
    if (command->subcommands) {
        fk_put_string(out, "    ;;\n");
        put_each(out, command, put_bash_branch);
        fk_put_string(out, "    esac\n");
    }
    fk_put_format(out,
                  "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\n"
                  "complete -o default -F _flamekit_%s %s\n",
                  command->name, command->name);
}

static void put_zsh_options(fk_buffer *out, const cli_command *command)
{
    fk_map completions = collect_completions(command), *all = &completions;
    fk_put_string(out, "_arguments -S \\\n");
    for (size_t i = 0; i < fk_map_count(all); i++) {
        completion *entry = FK_MAP_AT(all, i, completion);
        const fk_option *option = entry->option;
        bool is_optional = option->traits & FK_OPTIONAL_VALUE;
        fk_put_format(out, "  \"%s--%s%s[",
                      option->kind == FK_STRINGS || option->traits & FK_REPEATABLE ? "*" : "",
                      option->name,
                      is_optional     ? "=-"
                      : option->value ? "="
                                      : "");
        put_escaped(out, fk_text_of(option->help), "[]\"$`");
        fk_put_string(out, is_optional ? "]:" : "]");
        if (entry->words.length)
            fk_put_format(out, ":%s:(%s)", option->name, fk_buffer_string(&entry->words));
        else if (option->value)
            fk_put_format(out, ":%s:%s", option->name,
                          strstr("FILE PATH DIR", option->value) ? "_files" : " ");
        fk_put_string(out, "\" \\\n");
    }
    free_completions(all);
}

static void put_zsh_operands(fk_buffer *out, const cli_command *command)
{
    fk_put_string(out, command->runs_operands ? "  '*::command:_normal'\n" : "  '*:file:_files'\n");
}

static void put_zsh_word(fk_buffer *out, const cli_command *subcommand)
{
    fk_put_format(out, "%s\\:'%s' ", cli_last_word(subcommand), subcommand->summary);
}

static void put_zsh_branch(fk_buffer *out, const cli_command *subcommand)
{
    fk_put_format(out, "<3->:%s)\nshift words\n(( CURRENT-- ))\n", cli_last_word(subcommand));
    put_zsh_options(out, subcommand);
    put_zsh_operands(out, subcommand);
    fk_put_string(out, ";;\n");
}

void cli_put_zsh_completion(fk_buffer *out, const cli_command *command)
{
    fk_put_format(out, "#compdef %s\n", command->name);
    if (!command->subcommands) {
        put_zsh_options(out, command);
        put_zsh_operands(out, command);
        return;
    }
    fk_put_string(out, "case $CURRENT:$words[2] in\n2:*)\n");
    put_zsh_options(out, command);
    fk_put_string(out, "  \"1:command:((");
    put_each(out, command, put_zsh_word);
    fk_put_string(out, "))\"\n;;\n");
    put_each(out, command, put_zsh_branch);
    fk_put_string(out, "esac\n");
}
