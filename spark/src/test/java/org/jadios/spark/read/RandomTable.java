package org.jadios.spark.read;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.Shape;
import org.jadios.ThreadRanks;
import org.jadios.Variable;
import org.jadios.WriteEngine;

/**
 * A random dataset, and the rows that its table must have, worked out without reading it. It has NaN, holes, overlaps, empty ranks,
 * changing shapes, and variables that some steps lack.
 */
final class RandomTable {
    static final int STEPS = 4;
    private static final int RANKS = 3;
    private static final double[] SPECIAL = {
        Double.NaN, Double.NaN, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0.1
    };

    private static final List<Column> COLUMNS = List.of(
            new Column("d", DataType.FLOAT64, "double"),
            new Column("f", DataType.FLOAT32, "float"),
            new Column("n", DataType.INT32, "int"),
            new Column("b", DataType.UINT8, "smallint"),
            new Column("u", DataType.UINT64, "decimal(20,0)"),
            new Column("s", DataType.STRING, "string"),
            new Column("w", DataType.INT16, "array<smallint>"));

    final Kind kind;
    final int ndim;
    final List<Row> rows = new ArrayList<>();

    private final SplittableRandom random;
    private final List<Put> puts = new ArrayList<>();
    private final long[][] shapes = new long[STEPS][];

    private record Column(String name, DataType<?, ?> type, String sql) {
        boolean isWide() {
            return name.equals("w");
        }

        long[] widened(long[] extents, long last) {
            long[] all = Arrays.copyOf(extents, extents.length + (isWide() ? 1 : 0));
            Arrays.fill(all, extents.length, all.length, last);
            return all;
        }
    }

    private record Put(int step, int rank, Column column, Box box, Object elements) {}

    RandomTable(long seed, Kind kind, int ndim) {
        this.random = new SplittableRandom(seed);
        this.kind = kind;
        this.ndim = ndim;
        for (int step = 0; step < STEPS; step++) {
            makeStep(step);
        }
    }

    List<String> indexColumns() {
        List<String> names = new ArrayList<>(kind == Kind.LOCAL_ARRAY ? List.of("block") : List.of());
        IntStream.range(0, ndim).forEach(d -> names.add("i" + d));
        return names;
    }

    StructType schema() {
        StructType schema = new StructType().add("step", "bigint");
        for (String index : indexColumns()) {
            schema = schema.add(index, index.equals("block") ? "int" : "bigint");
        }
        for (Column column : COLUMNS) {
            schema = schema.add(column.name, column.sql);
        }
        return schema;
    }

    private void makeStep(int step) {
        long[] shape = random.longs(ndim, 1, new int[] {0, 60, 12, 6}[ndim]).toArray();
        shapes[step] = shape;
        List<Box> shared = new ArrayList<>();
        long joined = 0;
        for (int block = random.nextInt(1, 6); block > 0; block--) {
            long[] count = random.longs(ndim, random.nextInt(4) == 0 ? 0 : 1, ndim == 1 ? 15 : 5)
                    .toArray();
            shared.add(kind == Kind.JOINED_ARRAY ? Box.of(joined, count[0]) : Box.ofCount(count));
            joined += count[0];
        }
        if (kind == Kind.JOINED_ARRAY) {
            shape[0] = joined;
        }
        // The first step has every variable, and the third only the one with a further dimension.
        List<Column> present = COLUMNS.stream()
                .filter(column ->
                        step == 0 || (step == 2 ? column.isWide() : column.name.equals("n") || random.nextInt(4) > 0))
                .toList();
        int[] sharedRanks = random.ints(shared.size(), 0, RANKS).sorted().toArray();
        Map<List<Object>, Object> cells = new HashMap<>();
        for (Column column : present) {
            List<Box> boxes = kind == Kind.GLOBAL_ARRAY ? boxesIn(shape) : shared;
            int[] ranks = kind == Kind.GLOBAL_ARRAY
                    ? random.ints(boxes.size(), 0, RANKS).sorted().toArray()
                    : sharedRanks;
            for (int block = 0; block < boxes.size(); block++) {
                Box box = boxes.get(block);
                puts.add(new Put(
                        step,
                        ranks[block],
                        column,
                        box,
                        fill(column, box, kind == Kind.LOCAL_ARRAY ? block : 0, cells)));
            }
        }
        List<Box> extents = kind == Kind.LOCAL_ARRAY ? shared : List.of(Box.ofCount(shape));
        for (int block = 0; block < extents.size(); block++) {
            for (List<Long> index : indicesOf(extents.get(block))) {
                List<Object> row =
                        new ArrayList<>(kind == Kind.LOCAL_ARRAY ? List.of((long) step, block) : List.of((long) step));
                row.addAll(index);
                for (Column column : COLUMNS) {
                    row.add(cells.get(List.of(column, block, index)));
                }
                rows.add(RowFactory.create(row.toArray()));
            }
        }
    }

    /** Returns either slabs, of which some may be missing, or boxes anywhere. */
    private List<Box> boxesIn(long[] shape) {
        List<Box> boxes = new ArrayList<>();
        boolean slabs = random.nextInt(3) > 0;
        for (long row = 0; row < shape[0]; ) {
            long[] start = new long[ndim];
            long[] count = shape.clone();
            start[0] = row;
            count[0] = random.nextLong(1, Math.min(shape[0] / 3 + 2, shape[0] - row + 1));
            row += count[0];
            for (int d = 0; !slabs && d < ndim; d++) {
                start[d] = random.nextLong(shape[d]);
                count[d] = random.nextLong(shape[d] - start[d] + 1);
            }
            if (boxes.isEmpty() || random.nextInt(6) > 0) {
                boxes.add(Box.of(start, count));
            }
        }
        return boxes;
    }

    private static List<List<Long>> indicesOf(Box box) {
        List<List<Long>> all = new ArrayList<>();
        for (long number = 0; number < box.elementCount(); number++) {
            Long[] index = new Long[box.ndim()];
            long rest = number;
            for (int d = box.ndim() - 1; d >= 0; d--) {
                index[d] = box.start(d) + rest % box.count(d);
                rest /= box.count(d);
            }
            all.add(List.of(index));
        }
        return all;
    }

    /** Returns a block's elements, which lie in a narrow range so that filters skip blocks, and notes them as Spark shows them. */
    private Object fill(Column column, Box box, int block, Map<List<Object>, Object> cells) {
        List<List<Long>> indices = indicesOf(box);
        Object elements = Array.newInstance(
                column.type.arrayClass().getComponentType(), indices.size() * (column.isWide() ? 2 : 1));
        int base = random.nextInt(-6, 6);
        int flavour = random.nextInt(10);
        for (int i = 0; i < indices.size(); i++) {
            int small = base + random.nextInt(3);
            double real = flavour == 0
                    ? Double.NaN
                    : flavour < 3 && random.nextBoolean() ? SPECIAL[random.nextInt(SPECIAL.length)] : small;
            real = real == 0 && random.nextBoolean() ? -0.0 : real;
            List<Object> stored = switch (column.name) {
                case "d" -> List.of(real);
                case "f" -> List.of((float) real);
                case "n" -> List.of(small);
                case "b" -> List.of((byte) small);
                case "u" -> List.of((long) small);
                case "s" -> List.of("µ" + small);
                default -> List.of((short) small, (short) i);
            };
            for (int item = 0; item < stored.size(); item++) {
                Array.set(elements, i * stored.size() + item, stored.get(item));
            }
            Object shown = switch (column.name) {
                case "b" -> (short) (small & 0xff);
                case "u" -> new BigDecimal(Long.toUnsignedString(small));
                case "w" -> stored;
                default -> stored.get(0);
            };
            cells.put(List.of(column, block, indices.get(i)), shown);
        }
        return elements;
    }

    void write(Path dataset, boolean compressed) {
        ThreadRanks.run(RANKS, comm -> {
            AdiosIO io = Adios.create(comm).declareIO("random");
            io.setParameter("Durability", "None");
            Map<Column, Variable<?>> variables = new HashMap<>();
            for (Column column : COLUMNS) {
                Shape shape = switch (kind) {
                    case LOCAL_ARRAY -> Shape.local();
                    case JOINED_ARRAY -> Shape.joinedRows(column.widened(new long[0], 2));
                    default -> Shape.globalPerStep();
                };
                variables.put(column, io.defineVariable(column.name, column.type, shape));
                if (compressed) {
                    io.addOperation(column.name, "zstd", Map.of());
                }
            }
            try (WriteEngine out = io.openWriter(dataset)) {
                for (int step = 0; step < STEPS; step++) {
                    out.beginStep();
                    for (Put put : puts) {
                        if (put.step == step && put.rank == comm.rank()) {
                            put(out, variables.get(put.column), put);
                        }
                    }
                    out.endStep();
                }
            }
        });
    }

    private <A> void put(WriteEngine out, Variable<A> variable, Put put) {
        long[] count = put.column.widened(put.box.count(), 2);
        if (kind == Kind.GLOBAL_ARRAY) {
            out.setShape(variable, put.column.widened(shapes[put.step], 2));
        }
        Box box =
                kind == Kind.GLOBAL_ARRAY ? Box.of(put.column.widened(put.box.start(), 0), count) : Box.ofCount(count);
        out.put(variable, box, variable.type().arrayClass().cast(put.elements));
    }
}
