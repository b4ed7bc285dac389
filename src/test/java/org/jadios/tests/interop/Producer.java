package org.jadios.tests.interop;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.MinMax;
import org.jadios.tests.contract.model.Elements;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Put;
import org.jadios.tests.contract.model.Spec;
import org.jadios.tests.contract.model.Step;
import org.jadios.tests.interop.Machine.Format;
import org.jadios.tests.interop.Machine.Instance;
import org.jadios.tests.interop.Machine.Struct;

/** Stands in for ADIOS2 on a machine that we cannot run it on: writes a plan as BP5, with one subfile. */
final class Producer {
    private final Machine machine;
    private final int word;
    private final Plan plan;
    private final Map<String, Struct> parts = new LinkedHashMap<>();
    private final Format variables;
    private final Format attributes;
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();

    Producer(Machine machine, Plan plan) {
        this.machine = machine;
        this.word = machine.word;
        this.plan = plan;
        Struct top = machine.new Struct("MetaData")
                .add("BitFieldCount", "integer", word)
                .add("BitField", "integer[BitFieldCount]", word)
                .add("DataBlockSize", "integer", word);
        plan.specs().forEach(spec -> addField(top, spec));
        variables = machine.new Format(top, List.copyOf(parts.values()));
        attributes = machine
        .new Format(
                machine.new Struct("GenericAttributes")
                        .add("PrimAttrCount", "integer", word)
                        .add("PrimAttrs", "PrimAttr[PrimAttrCount]", 3 * word)
                        .add("StrAttrCount", "integer", word)
                        .add("StrAttrs", "StrAttr[StrAttrCount]", 3 * word),
                List.of(
                        attribute("StrAttr", "ElementCount", "string", word),
                        attribute("PrimAttr", "TotalElementSize", "char", 1)));
    }

    private Struct attribute(String name, String count, String type, int size) {
        return machine.new Struct(name)
                .add("name", "string", word)
                .add(count, "integer", word)
                .add("Values", type + "[" + count + "]", size);
    }

    private static int code(DataType<?, ?> type) {
        return DataType.all().indexOf(type) + 1;
    }

    private static String field(Spec spec) {
        String array = "_" + spec.type().size() + "_" + code(spec.type()) + "_" + spec.name();
        return switch (spec.kind()) {
            case GLOBAL_VALUE -> "BPg_" + spec.name();
            case LOCAL_VALUE -> "BPl_" + spec.name();
            case GLOBAL_ARRAY -> "BPG" + array;
            case LOCAL_ARRAY -> "BPL" + array;
            case JOINED_ARRAY -> "BPJ" + array;
        };
    }

    private void addField(Struct top, Spec spec) {
        DataType<?, ?> type = spec.type();
        int size = type.size();
        if (!spec.kind().isValue() || type.isComplex()) {
            Struct part = spec.kind().isValue()
                    ? machine.new Struct("complex" + size / 2)
                            .add("real", "float", size / 2)
                            .add("imag", "float", size / 2)
                    : descriptor(size);
            parts.put(part.name, part);
            top.add(field(spec), part.name, part.size());
        } else if (type == DataType.STRING) {
            top.add(field(spec), "string", word);
        } else {
            boolean floating = type == DataType.FLOAT32 || type == DataType.FLOAT64;
            top.add(field(spec), floating ? "float" : type.isUnsigned() ? "unsigned integer" : "integer", size);
        }
    }

    private Struct descriptor(int elementSize) {
        return machine.new Struct("MetaArrayMM" + elementSize)
                .add("Dims", "integer", word)
                .add("BlockCount", "integer", word)
                .add("DBCount", "integer", word)
                .add("Shape", "integer[Dims]", word)
                .add("Count", "integer[DBCount]", word)
                .add("Offset", "integer[DBCount]", word)
                .add("DataBlockLocation", "integer[BlockCount]", word)
                .add("MinMax", "char[" + 2 * elementSize + "][BlockCount]", 1);
    }

    /** Writes the dataset, all of whose steps have as many ranks. */
    Path write(Path dataset) throws IOException {
        int ranks = plan.steps().get(0).ranks();
        ByteArrayOutputStream index = new ByteArrayOutputStream();
        ByteBuffer header = ByteBuffer.allocate(64).put(Machine.text("ADIOS-BP v2.9.2 Index Table"));
        index.writeBytes(header.put(32, new byte[] {'2', '9', '2', 0, machine.bigEndian(), 5, 2, 0, 'n'})
                .array());
        index.write('w');
        index.writeBytes(machine.longs(8L * (3 + ranks), ranks, 1, 1));
        index.writeBytes(new byte[8 * ranks]);
        ByteArrayOutputStream metadata = new ByteArrayOutputStream();
        for (Step step : plan.steps()) {
            long[] positions = new long[ranks];
            long[] sizes = new long[2 * ranks];
            List<byte[]> records = new ArrayList<>();
            for (int rank = 0; rank <= ranks; rank++) {
                if (rank < ranks) {
                    positions[rank] = data.size();
                }
                records.add(rank < ranks ? variablesOf(step, rank) : attributesOf(step));
                sizes[rank] = records.get(rank).length;
            }
            long rest = 8L * sizes.length + LongStream.of(sizes).sum();
            index.write('s');
            index.writeBytes(machine.longs(8L * (3 + ranks), metadata.size(), 8 + rest, 0));
            index.writeBytes(machine.longs(positions));
            metadata.writeBytes(machine.longs(rest));
            metadata.writeBytes(machine.longs(sizes));
            records.forEach(metadata::writeBytes);
        }
        ByteArrayOutputStream formats = new ByteArrayOutputStream();
        formats.writeBytes(variables.entry());
        formats.writeBytes(attributes.entry());
        Files.createDirectories(dataset);
        Files.write(dataset.resolve("md.idx"), index.toByteArray());
        Files.write(dataset.resolve("md.0"), metadata.toByteArray());
        Files.write(dataset.resolve("mmd.0"), formats.toByteArray());
        Files.write(dataset.resolve("data.0"), data.toByteArray());
        return dataset;
    }

    private byte[] variablesOf(Step step, int rank) {
        Instance out = machine.new Instance(variables);
        int segment = data.size();
        long[] bits = new long[plan.specs().size() / (8 * word) + 1];
        for (int i = 0; i < plan.specs().size(); i++) {
            Spec spec = plan.specs().get(i);
            int at = variables.top.offset(field(spec));
            // ADIOS2 reads a global value reliably from rank 0's record alone.
            List<Put> puts = step.blocks(spec).stream()
                    .filter(put -> rank == (spec.kind() == Kind.GLOBAL_VALUE ? 0 : put.rank()))
                    .toList();
            bits[i / (8 * word)] |= (puts.isEmpty() ? 0L : 1L) << i % (8 * word);
            if (spec.type() == DataType.STRING) {
                out.point(
                        at,
                        Machine.text(
                                puts.isEmpty() ? "" : ((String[]) puts.get(0).data())[0]));
            } else if (!puts.isEmpty() && spec.kind().isValue()) {
                out.set(at, Elements.bytes(spec.type(), puts.get(0).data(), machine.order));
            } else if (!puts.isEmpty()) {
                describe(out, at, step, puts, segment);
            }
        }
        out.set(0, machine.words(bits.length, 0, data.size() - segment));
        out.point(word, machine.words(bits));
        return out.toBytes();
    }

    private void describe(Instance out, int at, Step step, List<Put> puts, int segment) {
        Spec spec = puts.get(0).spec();
        long ndim = puts.get(0).box().ndim();
        long[] shape =
                spec.kind() == Kind.LOCAL_ARRAY ? new long[0] : step.whole(spec).count();
        if (spec.kind() == Kind.JOINED_ARRAY) {
            shape[spec.rowDimension()] = -2;
        }
        LongStream.Builder locations = LongStream.builder();
        ByteArrayOutputStream minMax = new ByteArrayOutputStream();
        for (Put put : puts) {
            locations.add(data.size() - segment);
            data.writeBytes(Elements.bytes(spec.type(), put.data(), machine.order));
            MinMax range = Elements.minMax(spec.type(), List.of(put.data())).orElse(null);
            minMax.writeBytes(
                    range == null
                            ? new byte[spec.type().size()]
                            : Elements.bytesOfEnd(spec.type(), range.min(), machine.order));
            minMax.writeBytes(
                    range == null
                            ? new byte[spec.type().size()]
                            : Elements.bytesOfEnd(spec.type(), range.max(), machine.order));
        }
        out.set(at, machine.words(ndim, puts.size(), ndim * puts.size()));
        out.point(at + 3 * word, machine.words(shape));
        out.point(at + 4 * word, extents(puts, Box::count));
        out.point(at + 5 * word, spec.kind() == Kind.GLOBAL_ARRAY ? extents(puts, Box::start) : new byte[0]);
        out.point(at + 6 * word, machine.words(locations.build().toArray()));
        out.point(at + 7 * word, minMax.toByteArray());
    }

    private byte[] extents(List<Put> puts, Function<Box, long[]> which) {
        return machine.words(puts.stream()
                .map(Put::box)
                .map(which)
                .flatMapToLong(LongStream::of)
                .toArray());
    }

    private byte[] attributesOf(Step step) {
        Instance out = machine.new Instance(attributes);
        for (boolean strings : new boolean[] {false, true}) {
            List<Attribute> list = step.attributes().stream()
                    .filter(attribute -> strings == (attribute.type() == DataType.STRING))
                    .toList();
            int head = strings ? 2 * word : 0;
            out.set(head, machine.words(list.size()));
            int at = out.point(head + word, new byte[3 * word * list.size()]);
            for (Attribute attribute : list) {
                describe(out, at, attribute);
                at += 3 * word;
            }
        }
        return out.toBytes();
    }

    private void describe(Instance out, int at, Attribute attribute) {
        DataType<?, ?> type = attribute.type();
        out.point(at, Machine.text((char) ((attribute.isArray() ? 66 : 48) + code(type)) + attribute.name()));
        if (attribute.array(type) instanceof String[] strings) {
            out.set(at + word, machine.words(strings.length));
            int pointers = out.point(at + 2 * word, new byte[word * strings.length]);
            for (int i = 0; i < strings.length; i++) {
                out.point(pointers + i * word, Machine.text(strings[i]));
            }
        } else {
            byte[] bytes = Elements.bytes(type, attribute.array(type), machine.order);
            out.set(at + word, machine.words(bytes.length));
            out.point(at + 2 * word, bytes);
        }
    }
}
