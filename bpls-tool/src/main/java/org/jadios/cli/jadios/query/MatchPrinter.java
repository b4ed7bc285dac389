package org.jadios.cli.jadios.query;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.jadios.Box;
import org.jadios.Complex;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.PieceCursor;
import org.jadios.Query;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.BoxPieces;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.JsonLines;
import org.jspecify.annotations.Nullable;

/** Prints matches for {@code jadios query}: the step, the block if there is one, the index, and the values of some variables. */
final class MatchPrinter {
    private final ReadEngine in;
    private final List<String> names;
    private final List<Variable<?>> variables;
    private final boolean json;
    private final BufferedOutput out;

    /** For each variable, the extents that it has beyond the index. Empty before the first step. */
    private final List<Box> further = new ArrayList<>();

    /**
     * The values at the matches of a piece.
     *
     * @param elements for each variable its array, or null for a hole
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Matches(
            long step, OptionalInt block, @Nullable Object[] elements) {}

    MatchPrinter(ReadEngine in, List<String> names, boolean json, BufferedOutput out) {
        this.in = in;
        this.names = names;
        this.json = json;
        this.out = out;
        variables = names.stream()
                .<Variable<?>>map(name -> ScopeOptions.find(in, name))
                .toList();
        for (Variable<?> variable : variables) {
            if (variable.type() == DataType.STRUCT) {
                throw new UsageException("'" + variable.name() + "' is a struct: select its fields, which bpls lists");
            }
        }
    }

    /** Prints the matches of one step, or only the one with the lowest block and index, and returns how many that were. */
    long print(Query query, Selection selection, List<String> allNames, boolean onlyFirst) {
        long printed = 0;
        Matches lowest = null;
        long[] lowestIndex = {};
        try (PieceCursor piece = query.within(selection).pieces()) {
            // This fails for a query that is wrong, before a header is printed.
            boolean more = piece.next();
            describe(selection, allNames);
            for (; more; more = piece.next()) {
                if (!onlyFirst) {
                    Matches matches = matchesOf(piece);
                    for (int match = 0; match < piece.size(); match++) {
                        printRow(matches, match, indexOf(piece, match));
                    }
                    printed += piece.size();
                } else if (lowest != null && !lowest.block.equals(piece.block())) {
                    break;
                } else if (lowest == null || Arrays.compare(indexOf(piece, 0), lowestIndex) < 0) {
                    lowest = matchesOf(piece);
                    lowestIndex = indexOf(piece, 0);
                }
            }
        }
        if (lowest != null) {
            printRow(lowest, 0, lowestIndex);
            printed++;
        }
        return printed;
    }

    private Matches matchesOf(PieceCursor piece) {
        @Nullable Object[] elements = new Object[names.size()];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = piece.isHole(names.get(i))
                    ? null
                    : piece.get(names.get(i), variables.get(i).type());
            int entries = variables.get(i).type().isComplex() ? 2 : 1;
            if (elements[i] != null
                    && Array.getLength(elements[i]) != further.get(i).elementCount() * entries * piece.size()) {
                throw new UsageException("Cannot make one table of '%s' in %s: its further dimensions change at step %s"
                        .formatted(names.get(i), in.info().path(), piece.step()));
            }
        }
        return new Matches(piece.step(), piece.block(), elements);
    }

    private static long[] indexOf(PieceCursor piece, int match) {
        long[] index = new long[piece.box().ndim()];
        Arrays.setAll(index, d -> piece.index(match, d));
        return index;
    }

    /** Finds the columns at the first step, and prints the header. */
    private void describe(Selection selection, List<String> allNames) {
        if (!further.isEmpty()) {
            return;
        }
        int ndim = allNames.stream()
                .mapToInt(name -> extents(ScopeOptions.find(in, name), selection).length)
                .min()
                .orElseThrow();
        for (Variable<?> variable : variables) {
            long[] extents = extents(variable, selection);
            further.add(Box.ofCount(Arrays.copyOfRange(extents, ndim, extents.length)));
        }
        if (json) {
            return;
        }
        out.print(selection.block().isPresent() || variables.get(0).kind() == Kind.LOCAL_ARRAY ? "step,block" : "step");
        for (int d = 0; d < ndim; d++) {
            out.print(",i" + d);
        }
        for (int i = 0; i < names.size(); i++) {
            Box box = further.get(i);
            for (long column = 0; column < box.elementCount(); column++) {
                String title = names.get(i) + (box.ndim() == 0 ? "" : Arrays.toString(BoxPieces.indexAt(box, column)));
                for (String suffix : variables.get(i).type().isComplex() ? List.of(".real", ".imag") : List.of("")) {
                    out.print(',').print(DisplayText.csvField(title + suffix));
                }
            }
        }
        out.println();
    }

    private long[] extents(Variable<?> variable, Selection selection) {
        long step = selection.firstStep().orElseThrow();
        return variable.kind() == Kind.LOCAL_ARRAY || selection.block().isPresent()
                ? in.blocks(variable, step)
                        .get(selection.block().orElse(0))
                        .box()
                        .count()
                : in.shape(variable, step);
    }

    private void printRow(Matches matches, int match, long[] index) {
        if (json) {
            JsonLines.print(out, line -> writeFields(line, matches, match, index));
            return;
        }
        out.print(matches.step);
        matches.block.ifPresent(block -> out.print(',').print(block));
        for (long along : index) {
            out.print(',').print(along);
        }
        for (int i = 0; i < names.size(); i++) {
            DataType<?, ?> type = variables.get(i).type();
            Object elements = matches.elements[i];
            int width = (int) further.get(i).elementCount();
            for (int at = match * width; at < (match + 1) * width; at++) {
                out.print(',')
                        .print(
                                elements == null
                                        ? (type.isComplex() ? "," : "")
                                        : csv(type, element(type, elements, at)));
            }
        }
        out.println();
    }

    private void writeFields(JsonGenerator line, Matches matches, int match, long[] index) throws IOException {
        line.writeNumberField("step", matches.step);
        if (matches.block.isPresent()) {
            line.writeNumberField("block", matches.block.getAsInt());
        }
        line.writeFieldName("index");
        line.writeArray(index, 0, index.length);
        line.writeObjectFieldStart("values");
        for (int i = 0; i < names.size(); i++) {
            DataType<?, ?> type = variables.get(i).type();
            Object elements = matches.elements[i];
            int width = (int) further.get(i).elementCount();
            line.writeFieldName(names.get(i));
            if (elements == null) {
                line.writeNull();
            } else if (further.get(i).ndim() == 0) {
                JsonLines.writeValue(line, type, element(type, elements, match));
            } else {
                line.writeStartArray();
                for (int at = match * width; at < (match + 1) * width; at++) {
                    JsonLines.writeValue(line, type, element(type, elements, at));
                }
                line.writeEndArray();
            }
        }
        line.writeEndObject();
    }

    private static <A> Object element(DataType<A, ?> type, Object elements, int index) {
        return type.element(type.arrayClass().cast(elements), index);
    }

    private static String csv(DataType<?, ?> type, Object value) {
        if (value instanceof String text) {
            return DisplayText.csvField(text);
        } else if (value instanceof Complex z) {
            boolean single = type == DataType.COMPLEX64;
            return ElementBuffer.textOf(z.real(), single) + "," + ElementBuffer.textOf(z.imaginary(), single);
        } else if (value instanceof Double || value instanceof Float) {
            return ElementBuffer.textOf(((Number) value).doubleValue(), value instanceof Float);
        }
        return type.trueValue((Number) value).toString();
    }
}
