// Turns arguments into the types of C++, and results into text. It needs only C++11.
#include <cxxabi.h>

#include <new>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <typeinfo>

// Of several overloads that fit a type, the one with the highest rank is used.
template <unsigned N> struct grader_rank : grader_rank<N - 1> {};
template <> struct grader_rank<0> {};
typedef grader_rank<9> grader_best;
template <bool B> using grader_if = typename std::enable_if<B>::type;

template <class T> T &grader_like(const T &, const grader_value &value) {
    T *made = new T();
    grader_keep(made);
    grader_fill(*made, value, grader_best());
    return *made;
}

// A list in bare braces. It becomes whatever the function takes.
struct grader_argument {
    const grader_value &value;
    template <class T> operator T &() const {
        return grader_like(typename std::remove_const<T>::type(), value);
    }
};

template <class T>
grader_if<std::is_arithmetic<T>::value> grader_fill(T &x, const grader_value &v, grader_rank<8>) {
    x = v.kind == 'd' || v.kind == 'f' ? static_cast<T>(v.real) : static_cast<T>(v.integer);
}

template <class T>
auto grader_fill(T &x, const grader_value &v, grader_rank<7>) -> decltype(x.c_str(), void()) {
    x.assign(v.text, v.count);
}

template <class T> void grader_fill(T *&x, const grader_value &v, grader_rank<6>) {
    if (v.text) {
        x = v.kind == 'n' ? nullptr : reinterpret_cast<T *>(v.text);
        return;
    }
    auto *items = new typename std::remove_const<T>::type[v.count]();
    for (unsigned long i = 0; i < v.count; i++) grader_fill(items[i], v.items[i], grader_best());
    grader_keep(x = items);
}

template <class T>
auto grader_fill(T &x, const grader_value &v, grader_rank<5>) -> decltype(x.second, void()) {
    grader_fill(x.first, v.items[0], grader_best());
    grader_fill(x.second, v.items[1], grader_best());
}

template <class T, class Mapped = typename T::mapped_type>
void grader_fill(T &x, const grader_value &v, grader_rank<4>) {
    for (unsigned long i = 0; i < v.count; i++) {
        x.insert(grader_like(std::pair<typename T::key_type, Mapped>(), v.items[i]));
    }
}

template <class T>
auto grader_fill(T &x, const grader_value &v, grader_rank<3>) -> decltype(x.clear(), x.end(), void()) {
    for (unsigned long i = 0; i < v.count; i++) {
        typename T::value_type item{};
        grader_fill(item, v.items[i], grader_best());
        x.insert(x.end(), item);
    }
}

template <class T>
auto grader_fill(T &x, const grader_value &v, grader_rank<2>) -> decltype(x.fill(x[0]), void()) {
    for (unsigned long i = 0; i < v.count && i < x.size(); i++) {
        grader_fill(x[i], v.items[i], grader_best());
    }
}

template <class T, class... Fields>
auto grader_build(T &x, grader_rank<1>, Fields... all) -> decltype(T{all...}, void()) {
    x = T{all...};
}

template <class T, class... Fields> void grader_build(T &, grader_rank<0>, Fields...) {
    throw std::logic_error("name the type of this argument before its braces");
}

// A structure with up to four fields.
template <class T> void grader_fill(T &x, const grader_value &v, grader_rank<0>) {
    auto at = [&](unsigned long i) { return grader_argument{v.items[i]}; };
    if (v.count == 1) grader_build(x, grader_best(), at(0));
    if (v.count == 2) grader_build(x, grader_best(), at(0), at(1));
    if (v.count == 3) grader_build(x, grader_best(), at(0), at(1), at(2));
    if (v.count == 4) grader_build(x, grader_best(), at(0), at(1), at(2), at(3));
    if (v.count > 4) grader_build(x, grader_rank<0>());
}

template <class T>
grader_if<std::is_arithmetic<T>::value || std::is_enum<T>::value>
grader_show(const T &x, grader_rank<9>) {
    if (std::is_same<T, bool>::value) grader_truth(static_cast<bool>(x), 0);
    else if (std::is_same<T, char>::value) grader_character(static_cast<char>(x), 0);
    else if (std::is_same<T, float>::value) grader_float(static_cast<float>(x), 0);
    else if (std::is_floating_point<T>::value) grader_double(static_cast<double>(x), 0);
    else if (std::is_unsigned<T>::value) grader_unsigned(static_cast<unsigned long long>(x), 0);
    else grader_signed(static_cast<long long>(x), 0);
}

template <class T>
grader_if<std::is_convertible<const T &, const char *>::value> grader_show(const T &x, grader_rank<8>) {
    grader_string(x, 0);
}

template <class T>
auto grader_show(const T &x, grader_rank<7>) -> decltype(x.substr(0), x.data(), void()) {
    grader_write_text(x.data(), x.size(), '"');
}

template <class T> auto grader_show(const T &x, grader_rank<6>) -> decltype(x.second, void()) {
    grader_write("[");
    grader_show(x.first, grader_best());
    grader_write(", ");
    grader_show(x.second, grader_best());
    grader_write("]");
}

template <class T> void grader_show_items(const T &x, const char *open, const char *close) {
    const char *before = "";
    grader_write(open);
    for (const auto &item : x) {
        grader_write(before);
        grader_show(item, grader_best());
        before = ", ";
    }
    grader_write(close);
}

// A map is written as a set of pairs.
template <class T, class = typename T::key_type> void grader_show(const T &x, grader_rank<5>) {
    grader_show_items(x, "{", "}");
}

template <class T> auto grader_show(const T &x, grader_rank<4>) -> decltype(x.begin(), void()) {
    grader_show_items(x, "[", "]");
}

template <class T> grader_if<std::is_array<T>::value> grader_show(const T &x, grader_rank<4>) {
    grader_show_items(x, "[", "]");
}

template <class T> auto grader_show(const T &x, grader_rank<3>) -> decltype(x.has_value(), void()) {
    x.has_value() ? grader_show(*x, grader_best()) : grader_write("nullopt");
}

template <unsigned N, class T> grader_if<N == std::tuple_size<T>::value> grader_fields(const T &) {}

template <unsigned N, class T> grader_if<(N < std::tuple_size<T>::value)> grader_fields(const T &x) {
    grader_write(N ? ", " : "");
    grader_show(std::get<N>(x), grader_best());
    grader_fields<N + 1>(x);
}

template <class... T> void grader_show(const std::tuple<T...> &x, grader_rank<2>) {
    grader_write("[");
    grader_fields<0>(x);
    grader_write("]");
}

template <class T> grader_if<std::is_pointer<T>::value> grader_show(const T &x, grader_rank<1>) {
    grader_pointer(x, 0);
}

template <class T> void grader_show(const T &, grader_rank<0>) { grader_write("<object>"); }

// If a call returns nothing, the built-in comma is used in place of this one.
struct grader_result {};
template <class T> grader_result operator,(const T &x, grader_result result) {
    return grader_show(x, grader_best()), void(), result;
}

template <class Base> void grader_name_base(const std::exception &error, const char *name) {
    grader_write(dynamic_cast<const Base *>(&error) ? name : "");
}

inline void grader_name_exception() {
    const char *mangled = abi::__cxa_current_exception_type()->name();
    const char *name = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
    grader_keep(name);
    grader_write("raises ");
    grader_write(name ? name : mangled);
}

inline bool grader_run(void (*call)(grader_value *)) {
    grader_value *request = grader_request();
    if (!request) return false;
    try {
        call(request);
    } catch (const std::bad_alloc &) {
        throw;
    } catch (const std::exception &error) {
        grader_name_exception();
        grader_name_base<std::invalid_argument>(error, " invalid_argument");
        grader_name_base<std::out_of_range>(error, " out_of_range");
        grader_name_base<std::domain_error>(error, " domain_error");
        grader_name_base<std::logic_error>(error, " logic_error");
        grader_name_base<std::runtime_error>(error, " runtime_error");
        grader_write(" exception: ");
        grader_write(error.what());
    } catch (...) {
        grader_name_exception();
    }
    grader_finish();
    return true;
}

#define GRADER_RESULT(e) (void)(e, grader_result())
#define GRADER_START(call) static bool grader_has_run = grader_run(call);
