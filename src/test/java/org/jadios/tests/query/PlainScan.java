package org.jadios.tests.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jadios.Adios;
import org.jadios.Block;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.PieceCursor;
import org.jadios.Query;
import org.jadios.QueryPart;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.Statistics;
import org.jadios.Variable;

/** Answers random queries by looking at every element that a plain get returns, and expects a {@link Query} to agree. */
final class PlainScan {
    private final ReadEngine in;
    private final List<String> names;
    private final Map<Long, List<Row>> byStep = new HashMap<>();
    private final Map<String, List<Number>> samples = new HashMap<>();
    private final long[] steps;

    /** How many queries had fewer bytes to read than their selection has. */
    int skipping;

    /** One index of a step and block, with the true values of the variables that are written there. */
    private record Row(long step, int block, List<Long> index, Map<String, Number> values) {}

    PlainScan(ReadEngine in, String... variables) {
        this.in = in;
        names = List.of(variables);
        steps = in.steps(variable(variables[0]));
        for (long step : steps) {
            List<Row> rows = new ArrayList<>();
            Variable<?> first = variable(variables[0]);
            if (first.kind() == Kind.LOCAL_ARRAY) {
                in.blocks(first, step).forEach(block -> rows.addAll(read(step, block.number(), block.box())));
            } else {
                rows.addAll(read(step, -1, Box.ofCount(in.shape(first, step))));
            }
            byStep.put(step, rows);
        }
    }

    private Variable<?> variable(String name) {
        return in.findVariable(name).orElseThrow();
    }

    private List<Row> read(long step, int block, Box whole) {
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < whole.elementCount(); i++) {
            Long[] index = new Long[whole.ndim()];
            for (int d = index.length - 1, rest = i; d >= 0; rest /= (int) whole.count(d), d--) {
                index[d] = rest % whole.count(d);
            }
            rows.add(new Row(step, block, List.of(index), new HashMap<>()));
        }
        for (String name : names) {
            Selection selection = (block < 0 ? Selection.all() : Selection.block(block)).atStep(step);
            List<Number> values = get(variable(name), selection);
            List<Box> blocks =
                    in.blocks(variable(name), step).stream().map(Block::box).toList();
            List<Box> holes = in.holes(variable(name), selection);
            samples.computeIfAbsent(name, unused -> new ArrayList<>()).addAll(values);
            for (int i = 0; i < rows.size(); i++) {
                Row row = rows.get(i);
                boolean written = blocks.stream().anyMatch(box -> holds(box, row.index));
                assertThat(holes.stream().filter(box -> holds(box, row.index)).count())
                        .isEqualTo(written ? 0 : 1);
                if (written) {
                    row.values.put(name, values.get(i));
                }
            }
        }
        return rows;
    }

    private <A> List<Number> get(Variable<A> variable, Selection selection) {
        return numbers(variable.type(), in.get(variable, selection), (int)
                in.resolve(variable, selection).elementCount());
    }

    private static <A> List<Number> numbers(DataType<A, ?> type, A elements, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> type.trueValue((Number) type.element(elements, i)))
                .toList();
    }

    private static boolean holds(Box box, List<Long> index) {
        return IntStream.range(0, box.ndim()).allMatch(d -> index.get(d) >= box.start(d) && index.get(d) < box.end(d));
    }

    static Box randomBox(Random random, long[] shape) {
        long[] start = LongStream.of(shape).map(random::nextLong).toArray();
        long[] count = new long[shape.length];
        Arrays.setAll(count, d -> 1 + random.nextLong(shape[d] - start[d]));
        return Box.of(start, count);
    }

    /** Checks everything that one random query can be asked. */
    void check(Random random) throws IOException, ClassNotFoundException {
        Query query = in.query(names.toArray(String[]::new));
        List<Row> rows =
                LongStream.of(steps).mapToObj(byStep::get).flatMap(List::stream).toList();
        String description = in.info().path() + ": ";
        Variable<?> first = variable(names.get(0));
        if (random.nextBoolean() && first.kind() != Kind.LOCAL_ARRAY) {
            long step = steps[random.nextInt(steps.length)];
            Box box = randomBox(random, in.shape(first, step));
            long[] strides =
                    random.longs(box.ndim(), 1, random.nextBoolean() ? 2 : 4).toArray();
            Selection selection = Selection.box(box).strided(strides).atStep(step);
            query = query.within(selection);
            description += selection + " ";
            rows = Objects.requireNonNull(byStep.get(step)).stream()
                    .filter(row -> holds(box, row.index)
                            && IntStream.range(0, box.ndim())
                                    .allMatch(d -> (row.index.get(d) - box.start(d)) % strides[d] == 0))
                    .toList();
        }
        long all = bytes(query.split(1 << 20));
        if (random.nextInt(8) > 0) {
            RandomCondition condition = RandomCondition.of(random, samples, random.nextInt(3));
            query = query.where(condition.text());
            description += condition.text();
            rows = rows.stream()
                    .filter(row -> Boolean.TRUE.equals(condition.truth().apply(row.values)))
                    .toList();
        }
        assertThat(query.count()).as(description).isEqualTo(rows.size());
        expectSame(description, rowsOf(query.pieces()), rows);
        List<QueryPart> parts = query.split(1 + all / (1 + random.nextInt(4)));
        skipping += bytes(parts) < all ? 1 : 0;
        List<Row> ofParts = new ArrayList<>();
        for (QueryPart part : parts) {
            ofParts.addAll(
                    rowsOf(Adios.create().declareIO("task").openPart(in.info().path(), sent(part))));
        }
        expectSame("parts of " + description, ofParts, rows);
        checkStatistics(description, query, names.get(random.nextInt(names.size())), rows);
    }

    private static long bytes(List<QueryPart> parts) {
        return parts.stream().mapToLong(QueryPart::bytes).sum();
    }

    static byte[] serialized(QueryPart part) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(part);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("BanSerializableRead") // The test wrote these bytes itself.
    private static QueryPart sent(QueryPart part) throws IOException, ClassNotFoundException {
        try (ObjectInputStream back = new ObjectInputStream(new ByteArrayInputStream(serialized(part)))) {
            return (QueryPart) back.readObject();
        }
    }

    private static void expectSame(String description, List<Row> found, List<Row> expected) {
        Comparator<Row> order = Comparator.comparingLong(Row::step)
                .thenComparingInt(Row::block)
                .thenComparing(row -> row.index.toArray(Long[]::new), Arrays::compare);
        assertThat(found.stream().sorted(order).toList()).as(description).isEqualTo(expected);
    }

    private List<Row> rowsOf(PieceCursor piece) {
        List<Row> rows = new ArrayList<>();
        try (piece) {
            while (piece.next()) {
                int before = rows.size();
                for (int match = 0; match < piece.size(); match++) {
                    int number = match;
                    List<Long> index = IntStream.range(0, piece.box().ndim())
                            .mapToObj(d -> piece.index(number, d))
                            .toList();
                    rows.add(new Row(piece.step(), piece.block().orElse(-1), index, new HashMap<>()));
                }
                for (String name : names) {
                    List<Number> values = valuesOf(piece, name, variable(name).type());
                    for (int match = 0; match < piece.size() && !piece.isHole(name); match++) {
                        rows.get(before + match).values.put(name, values.get(match));
                    }
                }
            }
        }
        return rows;
    }

    private static <A> List<Number> valuesOf(PieceCursor piece, String name, DataType<A, ?> type) {
        return numbers(type, piece.get(name, type), piece.size());
    }

    private static void checkStatistics(String description, Query query, String name, List<Row> rows) {
        List<Number> written = rows.stream()
                .filter(row -> row.values.containsKey(name))
                .map(row -> row.values.get(name))
                .toList();
        List<Number> finite = written.stream()
                .filter(value -> Double.isFinite(value.doubleValue()))
                .toList();
        long nans = written.stream()
                .filter(value -> Double.isNaN(value.doubleValue()))
                .count();
        Statistics found = query.statistics(name);
        assertThat(new long[] {found.nans(), found.infinities(), found.holes()})
                .as("%s of %s", name, description)
                .containsExactly(nans, written.size() - finite.size() - nans, rows.size() - written.size());
        expectMoments(name + " of " + description, found, finite);
        double[] edges = {-3, 0, 0.5, 7, 100};
        long[] bins = new long[4];
        finite.stream()
                .mapToDouble(Number::doubleValue)
                .filter(value -> value >= edges[0] && value <= edges[4])
                .forEach(value -> bins[value >= 7 ? 3 : value >= 0.5 ? 2 : value >= 0 ? 1 : 0]++);
        assertThat(query.histogram(name, edges)).as(description).isEqualTo(bins);
    }

    /** Compares with the exact bounds, mean and deviation of some finite values. */
    static void expectMoments(String description, Statistics found, List<? extends Number> finite) {
        assertThat(found.finite()).as(description).isEqualTo(finite.size());
        if (finite.isEmpty()) {
            assertThat(found.minMax()).isEmpty();
            assertThat(found.mean()).isNaN();
            return;
        }
        List<BigDecimal> exact =
                finite.stream().map(RandomCondition::exact).sorted().toList();
        Number min = found.minMax().orElseThrow().min();
        assertThat(min).hasSameClassAs(finite.get(0));
        assertThat(RandomCondition.exact(min)).as(description).isEqualByComparingTo(exact.get(0));
        assertThat(RandomCondition.exact(found.minMax().orElseThrow().max()))
                .as(description)
                .isEqualByComparingTo(exact.get(exact.size() - 1));
        MathContext digits = new MathContext(60);
        BigDecimal count = BigDecimal.valueOf(exact.size());
        BigDecimal sum = exact.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        double deviation = exact.stream()
                .map(value -> value.multiply(count).subtract(sum).round(digits).pow(2))
                .reduce(BigDecimal.ZERO, (a, b) -> a.add(b, digits))
                .divide(count.pow(3), digits)
                .sqrt(MathContext.DECIMAL64)
                .doubleValue();
        double mean = sum.divide(count, digits).doubleValue();
        assertThat(found.deviation())
                .as(description)
                .isCloseTo(deviation, within(1e-10 * deviation + 4 * Double.MIN_VALUE));
        assertThat(found.mean()).as(description).isCloseTo(mean, within(1e-11 * deviation + 2 * Math.ulp(mean)));
    }
}
