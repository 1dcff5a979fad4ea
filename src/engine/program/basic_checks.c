/* What GCC's checks call where its sanitizer library is missing. It is compiled as C or C++, under
 * any standard, and words each fault as that library would. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

struct type {
    unsigned short kind;
    /* Bit 0: it is signed. The rest: the logarithm of its width in bits. */
    unsigned short info;
    char name[1];
};

/* Every check's data begins with its place. Those that have types go on with them. */
struct check {
    const char *file;
    unsigned line, column;
    struct type *first, *second;
};

static struct check *begin(void *data) {
    struct check *check = (struct check *)data;
    fprintf(stderr, "%s:%u:%u: runtime error: ", check->file, check->line, check->column);
    return check;
}

__attribute__((noreturn)) static void end(const char *words, const struct type *type) {
    fprintf(stderr, "%s%s\n", words, type ? (const char *)type + 2 * sizeof(short) : "");
    fflush(stderr);
    abort();
}

/* A value that is wider than a pointer comes by its address. Both are little-endian. */
static void print(const struct type *type, void *value) {
    size_t size = ((size_t)1 << (type->info >> 1)) / 8, index, count = 0;
    unsigned char bytes[16];
    char digits[40];
    unsigned carry = 1;
    int is_negative, is_left = 1;
    if (size > sizeof bytes) return;
    memcpy(bytes, size > sizeof value ? value : (void *)&value, size);
    is_negative = (type->info & 1) && bytes[size - 1] >> 7;
    for (index = 0; is_negative && index < size; index++, carry >>= 8) {
        carry += (unsigned char)~bytes[index];
        bytes[index] = (unsigned char)carry;
    }
    while (is_left) {
        for (index = size, carry = 0, is_left = 0; index--; carry %= 10) {
            carry = carry << 8 | bytes[index];
            bytes[index] = (unsigned char)(carry / 10);
            is_left |= bytes[index];
        }
        digits[count++] = (char)('0' + carry);
    }
    if (is_negative) fputc('-', stderr);
    while (count) fputc(digits[--count], stderr);
}

__attribute__((noreturn)) static void overflow(void *data, void *left, char sign, void *right) {
    const struct type *type = begin(data)->first;
    fputs("signed integer overflow: ", stderr);
    print(type, left);
    fprintf(stderr, " %c ", sign);
    print(type, right);
    end(" cannot be represented in type ", type);
}

void __ubsan_handle_add_overflow_abort(void *data, void *left, void *right) {
    overflow(data, left, '+', right);
}

void __ubsan_handle_sub_overflow_abort(void *data, void *left, void *right) {
    overflow(data, left, '-', right);
}

void __ubsan_handle_mul_overflow_abort(void *data, void *left, void *right) {
    overflow(data, left, '*', right);
}

void __ubsan_handle_negate_overflow_abort(void *data, void *value) {
    (void)value;
    end("the negation cannot be represented in type ", begin(data)->first);
}

void __ubsan_handle_divrem_overflow_abort(void *data, void *left, void *right) {
    const struct type *type = ((struct check *)data)->first;
    size_t size = ((size_t)1 << (type->info >> 1)) / 8;
    /* The only other divisor that fails is -1. */
    if (size > sizeof right ? *(char *)right != 0 : right != 0) overflow(data, left, '/', right);
    begin(data);
    end("division by zero", 0);
}

void __ubsan_handle_out_of_bounds_abort(void *data, void *index) {
    const struct check *check = begin(data);
    fputs("index ", stderr);
    print(check->second, index);
    end(" out of bounds for type ", check->first);
}

void __ubsan_handle_shift_out_of_bounds_abort(void *data, void *left, void *right) {
    const struct check *check = begin(data);
    fputs("a shift of ", stderr);
    print(check->first, left);
    fputs(" by ", stderr);
    print(check->second, right);
    end(" places in type ", check->first);
}

__attribute__((noreturn)) static void null_pointer(void *data) {
    begin(data);
    end("use of a null pointer", 0);
}

void __ubsan_handle_type_mismatch_v1_abort(void *data, void *pointer) {
    (void)pointer;
    null_pointer(data);
}

/* Its name before GCC 8. */
void __ubsan_handle_type_mismatch_abort(void *data, void *pointer) {
    (void)pointer;
    null_pointer(data);
}

void __ubsan_handle_missing_return(void *data) {
    begin(data);
    end("execution reached the end of a value-returning function", 0);
}

#ifdef __cplusplus
}
#endif
