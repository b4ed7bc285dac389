package org.jadios.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.tests.contract.model.Elements;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Put;
import org.jadios.tests.contract.model.Spec;
import org.jadios.tests.contract.model.Step;

/**
 * All that ADIOS2 reads from a dataset, as lines of the driver, and what those must be.
 *
 * @param mode {@code stream} or {@code random}
 * @param folder where the driver writes
 */
record Dump(Path dataset, Plan plan, String mode, Path folder) {
    Dump(Path dataset, Plan plan, String mode) {
        this(dataset, plan, mode, dataset.getParent());
    }

    /** Returns the path to which each rank adds its number. */
    Path output() {
        return folder.resolve(dataset.getFileName() + "." + mode);
    }

    /** Returns the words that tell the driver how to read certain variables. */
    String marks() {
        return plan.specs().stream()
                .filter(spec -> spec.kind() == Kind.LOCAL_VALUE || byBlockAlone(spec))
                .map(spec -> (byBlockAlone(spec) ? "b" : "v") + Words.text(spec.name()))
                .collect(Collectors.joining(" "));
    }

    /** In random access ADIOS2 gives a joined array the last step's shape in all steps, in its own datasets too. */
    private boolean byBlockAlone(Spec spec) {
        return spec.kind() == Kind.LOCAL_ARRAY || (spec.kind() == Kind.JOINED_ARRAY && mode.equals("random"));
    }

    void check(String release, int ranks) throws IOException {
        Set<String> read = new TreeSet<>();
        for (int rank = 0; rank < ranks; rank++) {
            read.addAll(Files.readAllLines(Path.of(output() + "." + rank)));
        }
        Set<String> expected = expected();
        read.removeAll(phantoms());
        List<String> differences = Stream.concat(
                        expected.stream().filter(line -> !read.contains(line)).map(line -> cut(line) + " (missing)"),
                        read.stream().filter(line -> !expected.contains(line)).map(line -> cut(line) + " (read)"))
                .sorted()
                .toList();
        assertThat(differences)
                .as("%s as ADIOS2 %s reads it, %s", dataset.getFileName(), release, mode)
                .isEmpty();
    }

    /** Step by step, ADIOS2 shows a zero for a local value that a rank had and now skips, in its own datasets too. */
    private Set<String> phantoms() {
        Set<String> lines = new TreeSet<>();
        for (Spec spec : plan.specs()) {
            for (int s = 0;
                    mode.equals("stream")
                            && spec.kind() == Kind.LOCAL_VALUE
                            && s < plan.steps().size();
                    s++) {
                Step step = plan.steps().get(s);
                List<Integer> writers =
                        step.blocks(spec).stream().map(Put::rank).toList();
                for (int rank = 0; rank < step.ranks(); rank++) {
                    if (!writers.contains(rank)) {
                        Put zero = new Put(rank, spec, Box.of(rank, 1), Elements.zeros(spec.type(), 1));
                        lines.add(Words.line(s, spec.name(), describe(zero, rank)));
                    }
                }
            }
        }
        return lines;
    }

    private static String cut(String line) {
        return line.replaceAll("(x\\p{XDigit}{24})\\p{XDigit}{12,}", "$1...");
    }

    private Set<String> expected() {
        boolean stream = mode.equals("stream");
        Set<String> lines = new TreeSet<>();
        for (Spec spec : plan.specs()) {
            long[] steps = plan.stepsOf(spec);
            for (int i = 0; i < steps.length; i++) {
                String head = (stream ? steps[i] : i) + " " + spec.name() + " ";
                // In random access ADIOS2 takes a local value's length from the first step that has it.
                int ranks = plan.steps().get((int) steps[stream ? i : 0]).ranks();
                describe(spec, plan.steps().get((int) steps[i]), ranks).forEach(line -> lines.add(head + line));
            }
        }
        int count = plan.steps().size();
        for (int step = stream ? 0 : count - 1; step < count; step++) {
            for (Attribute a : plan.attributes(step).values()) {
                lines.add(Words.line(step, a.name(), "attribute", a.type(), Words.content(a)));
            }
        }
        return lines;
    }

    private List<String> describe(Spec spec, Step step, int ranks) {
        DataType<?, ?> type = spec.type();
        List<Put> blocks = step.blocks(spec);
        List<String> lines = new ArrayList<>(List.of("type " + type));
        if (spec.kind() == Kind.GLOBAL_VALUE) {
            lines.add("value " + Words.elements(type, blocks.get(0).data()));
            return lines;
        }
        if (!byBlockAlone(spec)) {
            Box whole = spec.kind() == Kind.LOCAL_VALUE ? Box.ofCount(ranks) : step.whole(spec);
            lines.add("shape " + Words.extents(whole.count()));
            if (spec.kind() != Kind.LOCAL_VALUE) {
                lines.add("whole " + Words.elements(type, step.read(spec, type, whole)));
            }
        }
        for (int b = 0; b < blocks.size(); b++) {
            lines.add(describe(
                    blocks.get(b),
                    spec.kind() == Kind.LOCAL_VALUE ? blocks.get(b).rank() : b));
        }
        return lines;
    }

    private String describe(Put put, int number) {
        DataType<?, ?> type = put.spec().type();
        String start = byBlockAlone(put.spec()) ? "-" : Words.extents(put.box().start());
        String count = Words.extents(put.box().count());
        return Words.line("block", number, put.rank(), start, count, Words.elements(type, put.data()))
                + range(type, put);
    }

    private static String range(DataType<?, ?> type, Put put) {
        return Elements.minMax(type, List.of(put.data())).stream()
                .flatMap(range -> Stream.of(range.min(), range.max()))
                .map(end -> " x" + HexFormat.of().formatHex(Elements.bytesOfEnd(type, end, ByteOrder.LITTLE_ENDIAN)))
                .collect(Collectors.joining());
    }
}
