/* What the calls of a C or C++ submission use. `harness.c` defines it. See `mod.rs`. */

struct grader_value {
    char kind;
    long long integer;
    double real;
    char *text;
    /* The number of its items, or of the bytes of its text. */
    unsigned long count;
    struct grader_value *items;
};

/* The number of the call, and then its arguments. It is null if the program is run as usual. */
struct grader_value *grader_request(void);
/* `kind` is that of the array's elements. */
void *grader_array(const struct grader_value *list, unsigned long size, char kind);
/* Keeps memory reachable, so that it is not taken for a leak of the submission. */
void grader_keep(const void *memory);
void grader_write(const char *text);
void grader_write_text(const char *text, unsigned long length, char quote);
/* Ends the outcome, and then the program. */
void grader_finish(void);

/* `bytes` is the size of an array, and 0 for any other value. */
void grader_truth(int value, unsigned long bytes);
void grader_character(char value, unsigned long bytes);
void grader_signed(long long value, unsigned long bytes);
void grader_unsigned(unsigned long long value, unsigned long bytes);
void grader_float(float value, unsigned long bytes);
void grader_double(double value, unsigned long bytes);
void grader_string(const char *value, unsigned long bytes);
void grader_pointer(const void *value, unsigned long bytes);
void grader_ints(const int *value, unsigned long bytes);
void grader_longs(const long *value, unsigned long bytes);
void grader_long_longs(const long long *value, unsigned long bytes);
void grader_doubles(const double *value, unsigned long bytes);

#ifndef __cplusplus
#define GRADER_HAS_TYPE(e, type) __builtin_types_compatible_p(__typeof__(e), type)
#define GRADER_BYTES(e) (GRADER_HAS_TYPE(e, __typeof__(((void)0, e))) ? 0 : sizeof(e))
#define GRADER_IS_POINTER(e) (__builtin_classify_type(e) == __builtin_classify_type((void *)0))
#define GRADER_WRITE(e)                                                                          \
    __extension__ _Generic(e, _Bool: grader_truth, char: grader_character, float: grader_float,  \
        double: grader_double, long double: grader_double, unsigned long: grader_unsigned,       \
        unsigned long long: grader_unsigned, char *: grader_string, const char *: grader_string, \
        int *: grader_ints, long *: grader_longs, long long *: grader_long_longs,                \
        double *: grader_doubles,                                                                \
        default: __builtin_choose_expr(GRADER_IS_POINTER(e), grader_pointer, grader_signed))     \
    (e, GRADER_BYTES(e))
#define GRADER_RESULT(e) \
    GRADER_WRITE(__builtin_choose_expr(GRADER_HAS_TYPE(e, void), (e, (void *)0), e))
#define GRADER_START(call)                                      \
    __attribute__((constructor)) static void grader_start(void) { \
        struct grader_value *request = grader_request();        \
        if (request) call(request);                             \
    }
#endif
