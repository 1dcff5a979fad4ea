/* Reads the arguments of a call, and writes its outcome. It is built as C or as C++.
 *
 * It uses nothing from <string.h>, because exercises ask students to define those functions. */
#include <stdio.h>
#include <stdlib.h>

enum { MARK_LENGTH = 32 };

struct grader_kept {
    const void *memory;
    struct grader_kept *next;
};

static char mark[MARK_LENGTH + 1];
static int has_written;
static struct grader_value request;
static struct grader_kept *volatile kept;

/* A submission need not have a `main` of its own. */
__attribute__((weak)) int main(void) { return 0; }

static void *allocate(unsigned long size) {
    void *memory = malloc(size);
    if (!memory && size) abort();
    return memory;
}

void grader_keep(const void *memory) {
    struct grader_kept *link = (struct grader_kept *)allocate(sizeof *link);
    link->memory = memory;
    link->next = kept;
    kept = link;
}

static void read_value(struct grader_value *value) {
    unsigned long index;
    if (scanf("%c%lu:", &value->kind, &value->count) != 2) abort();
    value->items = NULL;
    value->text = NULL;
    if (value->kind == 'l' || value->kind == 'e' || value->kind == 'm') {
        value->items = (struct grader_value *)allocate(value->count * sizeof *value);
        for (index = 0; index < value->count; index++) read_value(&value->items[index]);
        return;
    }
    value->text = (char *)allocate(value->count + 1);
    value->text[fread(value->text, 1, value->count, stdin)] = 0;
    value->integer = 0;
    for (index = value->text[0] == '-'; value->text[index] >= '0' && value->text[index] <= '9';) {
        value->integer = (long long)((unsigned long long)value->integer * 10 +
                                     (unsigned)(value->text[index++] - '0'));
    }
    if (value->text[0] == '-') value->integer = (long long)(0 - (unsigned long long)value->integer);
    if (value->kind == 'c') value->integer = value->text[0];
    value->real = strtod(value->text, NULL);
}

struct grader_value *grader_request(void) {
    if (!getenv("GRADER_CALL")) return NULL;
    if (scanf("%*10c%32c%*c", mark) != 1) abort();
    read_value(&request);
    fputs(mark, stdout);
    return request.items;
}

void *grader_array(const struct grader_value *list, unsigned long size, char kind) {
    char *array = (char *)allocate(list->count * size);
    unsigned long index;
    for (index = 0; index < list->count; index++) {
        const struct grader_value *item = &list->items[index];
        void *place = array + index * size;
        if (kind == 's') *(char **)place = item->kind == 'n' ? NULL : item->text;
        else if (kind == 'd' && size == sizeof(float)) *(float *)place = (float)item->real;
        else if (kind == 'd' && size == sizeof(double)) *(double *)place = item->real;
        else if (kind == 'd') *(long double *)place = item->real;
        else if (size == 1) *(char *)place = (char)item->integer;
        else if (size == sizeof(short)) *(short *)place = (short)item->integer;
        else if (size == sizeof(int)) *(int *)place = (int)item->integer;
        else *(long long *)place = item->integer;
    }
    grader_keep(array);
    return array;
}

void grader_write(const char *text) {
    if (!has_written) fputs(mark, stdout);
    has_written = 1;
    fputs(text, stdout);
}

void grader_write_text(const char *text, unsigned long length, char quote) {
    grader_write("");
    putchar(quote);
    for (; length > 0; length--, text++) {
        if (*text == quote || *text == '\\') printf("\\%c", *text);
        else if (*text == '\n') fputs("\\n", stdout);
        else if ((unsigned char)*text < ' ') printf("\\x%02x", (unsigned)*text);
        else putchar(*text);
    }
    putchar(quote);
}

void grader_finish(void) {
    grader_write(has_written ? "" : "nullptr");
    fputs(mark, stdout);
    exit(0);
}

void grader_truth(int value, unsigned long bytes) {
    (void)bytes;
    grader_write(value ? "true" : "false");
}

void grader_character(char value, unsigned long bytes) {
    (void)bytes;
    grader_write_text(&value, 1, '\'');
}

void grader_unsigned(unsigned long long value, unsigned long bytes) {
    if (value >= 10) grader_unsigned(value / 10, bytes);
    grader_write("");
    putchar('0' + (int)(value % 10));
}

void grader_signed(long long value, unsigned long bytes) {
    grader_write(value < 0 ? "-" : "");
    grader_unsigned(value < 0 ? 0 - (unsigned long long)value : (unsigned long long)value, bytes);
}

static void write_real(double value, int digits) {
    char text[40];
    const char *end = text;
    sprintf(text, "%.*g", digits, value);
    while (*end == '-' || (*end >= '0' && *end <= '9')) end++;
    grader_write(text);
    grader_write(*end ? "" : ".0");
}

void grader_float(float value, unsigned long bytes) {
    (void)bytes;
    write_real(value, 7);
}

void grader_double(double value, unsigned long bytes) {
    (void)bytes;
    write_real(value, 15);
}

void grader_pointer(const void *value, unsigned long bytes) {
    (void)bytes;
    grader_keep(value);
    grader_write(value ? "<pointer>" : "NULL");
}

void grader_string(const char *value, unsigned long bytes) {
    unsigned long length = 0;
    const volatile char *letters = value;
    if (!value) {
        grader_pointer(value, bytes);
        return;
    }
    while ((!bytes || length < bytes) && letters[length]) length++;
    grader_keep(value);
    grader_write_text(value, length, '"');
}

#define GRADER_ARRAY_WRITER(name, type, write)                    \
    void name(const type *value, unsigned long bytes) {           \
        unsigned long index;                                      \
        if (!bytes) grader_pointer(value, bytes);                 \
        for (index = 0; index < bytes / sizeof *value; index++) { \
            grader_write(index ? ", " : "[");                     \
            write(value[index], 0);                               \
        }                                                         \
        grader_write(bytes ? "]" : "");                           \
    }

GRADER_ARRAY_WRITER(grader_ints, int, grader_signed)
GRADER_ARRAY_WRITER(grader_longs, long, grader_signed)
GRADER_ARRAY_WRITER(grader_long_longs, long long, grader_signed)
GRADER_ARRAY_WRITER(grader_doubles, double, grader_double)
