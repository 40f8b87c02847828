#include "gnuplot.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../base/text.h"

/* Okabe and Ito's palette for colour-blind readers, less its yellow, which is faint on white. */
const char *const colours[COLOUR_COUNT] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                           "#E69F00", "#56B4E9", "#000000"};

enum { PICTURE_PNG, PICTURE_SVG, PICTURE_PDF, NO_PICTURE };

static int format_of(const char *path)
{
    static const char *const endings[] = {".png", ".svg", ".pdf"};
    int format = 0;
    while (format < NO_PICTURE && !throng_has_ending(path, endings[format]))
        format++;
    return format;
}

exit_status check_picture_name(const char *path)
{
    return format_of(path) != NO_PICTURE
               ? DONE
               : refuse("a picture's name must end in .png, .svg or .pdf, unlike '%s'", path);
}

static void write_terminal(FILE *script, const char *path, int width, int height)
{
    const int format = format_of(path);
    fputs("# Run gnuplot on this file, in its folder, to draw the picture again.\n", script);
    fputs("set encoding utf8\nset terminal ", script);
    if (format == PICTURE_PNG) /* two pixels to the point */
        fprintf(script, "pngcairo size %d,%d fontscale 1.5 linewidth 2 pointscale 2", 2 * width,
                2 * height);
    else if (format == PICTURE_SVG)
        fprintf(script, "svg size %d,%d", width, height);
    else
        fprintf(script, "pdfcairo size %gin,%gin fontscale 0.75 linewidth 2", width / 72.0,
                height / 72.0);
    fputs(" enhanced font 'sans,12' background 'white'\n", script);
    char *beside = format_text("./%s", basename(path)); /* a name that began with | would be run */
    fputs("if (!exists('piped')) { set output ", script);
    write_quoted(script, beside);
    fputs(" }\n", script);
}

void write_page_start(FILE *script, const char *path, int width, int height)
{
    write_terminal(script, path, width, height);
    fprintf(script, "x(points) = points / %d.0\ny(points) = 1 - points / %d.0\n", width, height);
    fputs("set multiplot\n"
          "unset key\n"
          "set border 3 linecolor rgb '#555555'\n"
          "set tics out nomirror textcolor rgb 'black'\n"
          "set grid linetype 1 linewidth 0.5 linecolor rgb '#dddddd'\n"
          "set style fill transparent solid 0.18 noborder\n",
          script);
}

/* Octal escapes leave gnuplot's scanner nothing to act on. Single quotes would not do: it misreads
 * a doubled one at a string's start. A digit after an escape is escaped too, lest it lengthen that.
 */
void write_quoted(FILE *script, const char *text)
{
    char *valid = as_utf8(text);
    fputc('"', script);
    bool escaped = false;
    for (const unsigned char *at = (unsigned char *)valid; *at; at++) {
        escaped =
            isdigit(*at) ? escaped : isascii(*at) && !isalpha(*at) && !strchr(" ()+,-./:=_", *at);
        if (escaped)
            fprintf(script, "\\%03o", iscntrl(*at) ? ' ' : *at);
        else
            fputc(*at, script);
    }
    fputc('"', script);
    free(valid);
}

void write_fitted(FILE *script, const char *text, int points)
{
    const size_t room = (size_t)points / LETTER_WIDTH;
    if (strlen(text) <= room) {
        write_quoted(script, text);
        return;
    }
    const char *head_end = text + room / 3;
    const char *tail = text + strlen(text) - 2 * room / 3;
    while ((*head_end & 0xC0) == 0x80) /* never cut within a UTF-8 character */
        head_end++;
    while ((*tail & 0xC0) == 0x80)
        tail++;
    char *shortened = format_text("%.*s\xE2\x80\xA6%s", (int)(head_end - text), text, tail);
    write_quoted(script, shortened);
}

/* The picture comes back on standard output, so gnuplot never has to interpret a file's name. */
static exit_status run_gnuplot(FILE *script, FILE *picture)
{
    if (fflush(script) != 0 || ferror(script))
        return fail("cannot write gnuplot's script: %s", strerror(errno));
    rewind(script);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(picture), STDOUT_FILENO);
    char *const words[] = {"gnuplot", "--default-settings", "-e", "piped = 1", "/dev/stdin", NULL};
    setenv("LC_ALL", "C.UTF-8", 1); /* in a locale that is not UTF-8, it warns of the encoding */
    pid_t child = 0;
    const int cause = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause != 0)
        return fail("cannot run gnuplot: %s; on Debian or Ubuntu, install gnuplot-nox",
                    strerror(cause));
    int outcome = 0;
    if (waitpid(child, &outcome, 0) < 0 || !WIFEXITED(outcome) || WEXITSTATUS(outcome) != 0)
        return fail("gnuplot could not draw the picture");
    return DONE;
}

static FILE *open_memory_file(void)
{
    return allocated(fdopen(memfd_create("throng", MFD_CLOEXEC), "w+"));
}

static exit_status render(file_writer *write_script, const void *subject, throng_file *content)
{
    FILE *script = open_memory_file();
    FILE *picture = open_memory_file();
    write_script(script, subject);
    exit_status status = run_gnuplot(script, picture);
    rewind(picture);
    if (status == DONE &&
        !(content->bytes = keep(throng_read_stream(picture, THRONG_FILE_LIMIT, &content->size))))
        status = fail("cannot read the picture: %s", strerror(errno));
    fclose(script);
    fclose(picture);
    return status;
}

exit_status draw_picture(const char *path, file_writer *write_script, const void *subject)
{
    char *script_path = format_text("%s.gp", path);
    throng_file content = {0};
    TRY(write_file(script_path, write_script, subject));
    if (render(write_script, subject, &content) != DONE)
        return fail("the script for %s is in %s", path, script_path);
    return write_file(path, write_content, &content);
}

exit_status draw_in_terminal(file_writer *write_script, const void *subject)
{
    throng_file content = {0};
    TRY(render(write_script, subject, &content));
    write_content(stdout, &content);
    return DONE;
}
