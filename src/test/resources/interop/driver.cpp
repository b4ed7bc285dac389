// Makes ADIOS2 write and read datasets as a script tells it. Adios2Script.java writes scripts; Dump.java knows what a
// dump must say. Usage: mpiexec -n N driver SCRIPT
//
// A line is a command and its words. Texts and elements are "x" and hex digits; extents are numbers joined by commas,
// or "-" for none.
#include <adios2.h>
#include <mpi.h>

#include <algorithm>
#include <complex>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>

using adios2::Dims;
using std::string;
using Words = std::vector<string>;

template <class T> constexpr bool isText = std::is_same<T, string>::value;
template <class T> constexpr bool isOrdered = std::is_arithmetic<T>::value && !std::is_same<T, char>::value;

// Calls f with a value of the type that ADIOS2 gives this name.
template <class F> void withType(const string &name, F f) {
    auto offer = [&](auto... values) {
        return ((adios2::GetType<decltype(values)>() == name && (f(values), true)) || ...);
    };
    if (!offer(int8_t(), int16_t(), int32_t(), int64_t(), uint8_t(), uint16_t(), uint32_t(), uint64_t(), 0.f, 0., 0.L,
               std::complex<float>(), std::complex<double>(), char(), string()))
        throw std::runtime_error("unknown type " + name);
}

string hex(const void *data, size_t size) {
    string out = "x";
    for (size_t i = 0; i < size; i++)
        for (int shift : {4, 0}) out += "0123456789abcdef"[static_cast<const uint8_t *>(data)[i] >> shift & 15];
    return out;
}

string unhex(const string &word) {
    auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
    string out;
    for (size_t i = 1; i < word.size(); i += 2) out += char(digit(word[i]) << 4 | digit(word[i + 1]));
    return out;
}

Words split(const string &text, char separator) {
    Words words;
    std::istringstream in(text);
    for (string word; getline(in, word, separator);) words.push_back(word);
    return words;
}

Dims extents(const string &word) {
    Dims out;
    if (word != "-")
        for (auto &number : split(word, ',')) out.push_back(number == "n" ? adios2::JoinedDim : stoull(number));
    return out;
}

string show(const Dims &dims) {
    string out;
    for (size_t extent : dims) out += (out.empty() ? "" : ",") + std::to_string(extent);
    return out.empty() ? "-" : out;
}

// Strings each end in a zero byte. The result has room for one more element, so that its address is never null.
template <class T> std::vector<T> decode(const string &word) {
    string bytes = unhex(word);
    if constexpr (isText<T>) {
        return split(bytes, '\0');
    } else {
        std::vector<T> out(bytes.size() / sizeof(T) + 1);
        memcpy(static_cast<void *>(out.data()), bytes.data(), bytes.size());
        out.pop_back();
        return out;
    }
}

template <class T> string encode(const T *data, size_t count) {
    string bytes;
    if constexpr (isText<T>) {
        for (size_t i = 0; i < count; i++) bytes += data[i] + '\0';
    } else {
        bytes.assign(reinterpret_cast<const char *>(data), count * sizeof(T));
        // The last six bytes of an x86 long double are padding.
        for (size_t i = 0; std::is_same<T, long double>::value && i < count; i++) memset(&bytes[16 * i + 10], 0, 6);
    }
    return hex(bytes.data(), bytes.size());
}

size_t product(const Dims &dims) {
    size_t count = 1;
    for (size_t extent : dims) count *= extent;
    return count;
}

// put RANK TYPE NAME KIND SHAPE START COUNT ELEMENTS
template <class T> void put(adios2::IO &io, adios2::Engine &out, const Words &w) {
    string name = unhex(w[3]), kind = w[4];
    Dims shape = kind == "LOCAL_VALUE" ? Dims{adios2::LocalValueDim} : extents(w[5]);
    Dims start = extents(w[6]), count = extents(w[7]);
    auto variable = io.InquireVariable<T>(name);
    if (!variable) variable = io.DefineVariable<T>(name, shape, start, count);
    if (kind == "GLOBAL_ARRAY") variable.SetShape(shape);
    if (!count.empty()) variable.SetSelection({start, count});
    out.Put(variable, decode<T>(w[8]).data(), adios2::Mode::Sync);
}

// attribute TYPE NAME single|array ELEMENTS
template <class T> void define(adios2::IO &io, const Words &w) {
    std::vector<T> values = decode<T>(w[4]);
    if (w[3] == "array")
        io.DefineAttribute<T>(unhex(w[2]), values.data(), values.size(), "", "/", true);
    else
        io.DefineAttribute<T>(unhex(w[2]), values[0], "", "/", true);
}

// struct NAME ELEMENTS: all of a global array of {int32_t id; float x[2];}
void putStruct(adios2::IO &io, adios2::Engine &out, const Words &w) {
    auto definition = io.DefineStruct("particle", 12);
    definition.AddField("id", 0, adios2::DataType::Int32);
    definition.AddField("x", 4, adios2::DataType::Float, 2);
    string bytes = unhex(w[2]);
    size_t count = bytes.size() / 12;
    auto variable = io.DefineStructVariable(unhex(w[1]), definition, {count}, {0}, {count});
    out.Put(variable, static_cast<const void *>(bytes.data()), adios2::Mode::Sync);
}

struct Dumper {
    adios2::IO io;
    adios2::Engine in;
    std::ofstream out;
    bool stream;
    Words marks;

    template <class T> string get(adios2::Variable<T> &variable, size_t count) {
        std::vector<T> data(count);
        if (count > 0) in.Get(variable, data.data(), adios2::Mode::Sync);
        return encode(data.data(), count);
    }

    // In random access ADIOS2 numbers just the steps that have the variable.
    template <class T> void variable(const string &name, size_t step) {
        auto v = io.InquireVariable<T>(name);
        string head = std::to_string(step) + " " + name;
        if (!stream) v.SetStepSelection({step, 1});
        out << head << " type " << v.Type() << "\n";
        if (v.ShapeID() == adios2::ShapeID::GlobalValue) {
            out << head << " value " << get(v, 1) << "\n";
            return;
        }
        bool local = v.ShapeID() == adios2::ShapeID::LocalArray || marked('b', name);
        bool values = marked('v', name);
        if (!local) {
            Dims shape = stream ? v.Shape() : v.Shape(step);
            out << head << " shape " << show(shape) << "\n";
            v.SetSelection({Dims(shape.size()), shape});
            if (!values) out << head << " whole " << get(v, product(shape)) << "\n";
        }
        size_t number = 0;
        for (auto &block : in.BlocksInfo(v, step)) {
            if (values)
                v.SetSelection({block.Start, block.Count});
            else
                v.SetBlockSelection(number);
            out << head << " block " << (values ? block.WriterID : number++) << " " << block.WriterID << " "
                << show(local ? Dims() : block.Start) << " " << show(block.Count) << " "
                << get(v, product(block.Count));
            if (isOrdered<T> && product(block.Count) > 0)
                out << " " << encode(&block.Min, 1) << " " << encode(&block.Max, 1);
            out << "\n";
        }
    }

    bool marked(char mark, const string &name) {
        return std::count(marks.begin(), marks.end(), mark + hex(name.data(), name.size())) > 0;
    }

    void attributes(size_t step) {
        for (auto &entry : io.AvailableAttributes())
            withType(io.AttributeType(entry.first), [&](auto zero) {
                auto attribute = io.InquireAttribute<decltype(zero)>(entry.first);
                auto values = attribute.Data();
                out << step << " " << entry.first << " attribute " << attribute.Type()
                    << (attribute.IsValue() ? " single " : " array ") << encode(values.data(), values.size()) << "\n";
            });
    }

    // The ranks take the variables in turn.
    void step(size_t number, int rank, int size) {
        int turn = 0;
        for (auto &entry : io.AvailableVariables(true))
            if (turn++ % size == rank)
                withType(io.VariableType(entry.first), [&](auto zero) {
                    using T = decltype(zero);
                    size_t steps = stream ? 1 : io.InquireVariable<T>(entry.first).Steps();
                    for (size_t s = 0; s < steps; s++) variable<T>(entry.first, stream ? number : s);
                });
        if (rank == 0) attributes(number);
    }
};

// dump DATASET stream|random OUTPUT file|sst MARKS...: rank r writes OUTPUT.r. A mark is "v" and the name of a local value, which
// ADIOS2 does not tell from an array, or "b" and the name of an array that is to be read by block alone.
void dump(const Words &w, int rank, int size) {
    adios2::ADIOS adios(MPI_COMM_WORLD);
    Dumper d{adios.DeclareIO("dump"), {}, std::ofstream(unhex(w[3]) + "." + std::to_string(rank)), w[2] == "stream",
             w};
    if (w[4] == "sst") d.io.SetEngine("SST");
    d.in = d.io.Open(unhex(w[1]), d.stream ? adios2::Mode::Read : adios2::Mode::ReadRandomAccess);
    if (!d.stream) d.step(d.in.Steps() - 1, rank, size);
    while (d.stream && d.in.BeginStep(adios2::StepMode::Read, 10) == adios2::StepStatus::OK) {
        d.step(d.in.CurrentStep(), rank, size);
        d.in.EndStep();
    }
    d.in.Close();
}

// open DATASET write|append|sst RANKS row|column KEY=VALUE..., then the lines up to "close"
void write(const Words &first, std::istream &script, int rank) {
    MPI_Comm comm;
    bool member = rank < stoi(first[3]);
    MPI_Comm_split(MPI_COMM_WORLD, member, rank, &comm);
    adios2::ADIOS adios(comm);
    adios2::IO io = adios.DeclareIO(
        "write", first[4] == "row" ? adios2::ArrayOrdering::RowMajor : adios2::ArrayOrdering::ColumnMajor);
    io.SetEngine(first[2] == "sst" ? "SST" : "BP5");
    for (size_t i = 5; i < first.size(); i++) io.SetParameter(split(first[i], '=')[0], split(first[i], '=')[1]);
    adios2::Engine out;
    if (member) out = io.Open(unhex(first[1]), first[2] == "append" ? adios2::Mode::Append : adios2::Mode::Write);
    for (string line; getline(script, line) && line != "close";) {
        Words w = split(line, ' ');
        if (!member) continue;
        if (w[0] == "operation") io.AddOperation(unhex(w[1]), w[2]);
        if (w[0] == "begin") out.BeginStep();
        if (w[0] == "flush") out.PerformDataWrite();
        if (w[0] == "end") out.EndStep();
        if (w[0] == "struct" && rank == 0) putStruct(io, out, w);
#if ADIOS2_VERSION_MINOR >= 11
        if (w[0] == "statistics") io.DefineVariable<double>(unhex(w[1]), {1}, {0}, {1}).StoreStatsOnly(true);
#endif
        if (w[0] == "attribute") withType(unhex(w[1]), [&](auto zero) { define<decltype(zero)>(io, w); });
        if (w[0] == "put" && stoi(w[1]) == rank)
            withType(unhex(w[2]), [&](auto zero) { put<decltype(zero)>(io, out, w); });
    }
    if (member) out.Close();
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    std::ifstream script(argv[1]);
    for (string line; getline(script, line); MPI_Barrier(MPI_COMM_WORLD)) {
        Words w = split(line, ' ');
        if (rank == 0) std::cout << w[0] << " " << unhex(w[1]) << " " << w[2] << std::endl;
        if (w[0] == "open")
            write(w, script, rank);
        else
            dump(w, rank, size);
    }
    MPI_Finalize();
}
