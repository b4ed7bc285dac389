package org.jadios.cli.jadios.export;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.TypeCategory;

/**
 * Writes selected parts of a variable as a NumPy {@code .npy} file for {@code jadios export}.
 *
 * <p>Version 1.0 of the format has a magic string, the header's length in two bytes, a Python dictionary that ends in a
 * newline at a multiple of 64 bytes, and the elements in row-major order. Version 2.0 has four bytes for the length, which
 * a struct with many fields needs.
 */
final class NpyWriter {
    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
    private static final int ALIGNMENT = 64;

    private final List<VariablePart> parts;
    private final List<Long> extents;

    private NpyWriter(List<VariablePart> parts, List<Long> extents) {
        this.parts = parts;
        this.extents = extents;
    }

    /** Returns a writer for one step's parts, concatenated along the first dimension. */
    static NpyWriter of(List<VariablePart> parts) {
        List<VariablePart> filled =
                parts.stream().filter(part -> part.box().elementCount() > 0).toList();
        VariablePart first = (filled.isEmpty() ? parts : filled).get(0);
        List<Long> extents = new ArrayList<>(extentsOf(first));
        for (VariablePart part : filled.stream().skip(1).toList()) {
            List<Long> more = extentsOf(part);
            if (!more.subList(1, more.size()).equals(extents.subList(1, extents.size()))) {
                throw shapesDiffer(first, extentsOf(first), part, more, "--block");
            }
            extents.set(0, Math.addExact(extents.get(0), more.get(0)));
        }
        return new NpyWriter(parts, extents);
    }

    /** Returns a writer for several steps, which become the first axis. */
    static NpyWriter stacked(List<VariablePart> parts) {
        Map<Long, List<VariablePart>> bySteps =
                parts.stream().collect(Collectors.groupingBy(VariablePart::step, TreeMap::new, Collectors.toList()));
        List<NpyWriter> layers = bySteps.values().stream().map(NpyWriter::of).toList();
        NpyWriter first = layers.get(0);
        for (NpyWriter layer : layers) {
            if (!layer.extents.equals(first.extents)) {
                throw shapesDiffer(
                        parts.get(0), first.extents, layer.parts.get(0), layer.extents, "--steps or --count");
            }
        }
        List<Long> extents = new ArrayList<>(first.extents);
        extents.add(0, (long) layers.size());
        return new NpyWriter(parts, extents);
    }

    private static List<Long> extentsOf(VariablePart part) {
        return Arrays.stream(part.box().count()).boxed().toList();
    }

    private static UsageException shapesDiffer(
            VariablePart a, List<Long> inA, VariablePart b, List<Long> inB, String remedy) {
        return new UsageException("Cannot make one array of '" + a.variable().name() + "': it is " + inA + " at "
                + a.place() + " and " + inB + " at " + b.place() + ". Narrow it with " + remedy);
    }

    /** Returns the shape as a Python tuple. */
    String shape() {
        return tuple(extents);
    }

    private static String tuple(List<Long> extents) {
        return extents.stream()
                .map(Object::toString)
                .collect(Collectors.joining(", ", "(", extents.size() == 1 ? ",)" : ")"));
    }

    void write(BufferedOutput out, ProgressBar progress, boolean unpack) {
        Variable<?> variable = parts.get(0).variable();
        List<ExportedColumn> columns = ExportedColumn.of(parts.get(0), unpack);
        int[] widths = columns.stream()
                .mapToInt(column -> column.type() == DataType.STRING
                        ? longestString(column)
                        : column.type().size())
                .toArray();
        boolean struct = StructFields.hasFields(variable);
        StringJoiner type = struct ? new StringJoiner(", ", "[", "]") : new StringJoiner("");
        for (int c = 0; c < widths.length; c++) {
            ExportedColumn column = columns.get(c);
            String code = "'<" + code(column.type()) + widths[c] + "'";
            type.add(
                    struct
                            ? "(%s, %s, %s)"
                                    .formatted(
                                            literal(column.variable
                                                    .name()
                                                    .substring(variable.name().length() + 1)),
                                            code,
                                            tuple(Arrays.stream(column.extents)
                                                    .boxed()
                                                    .toList()))
                            : code);
        }
        out.write(header("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape() + ", }"));
        for (VariablePart part : parts) {
            for (Box piece : part.pieces()) {
                columns.forEach(column -> column.read(part.with(piece)));
                int run = struct ? 1 : (int) piece.elementCount();
                for (int row = 0; row < piece.elementCount(); row += run) {
                    for (int c = 0; c < widths.length; c++) {
                        ExportedColumn column = columns.get(c);
                        write(out, column.elements, row * column.length, run * column.length, widths[c]);
                    }
                }
                progress.advance(piece.elementCount());
            }
        }
    }

    private static char code(DataType<?, ?> type) {
        return switch (TypeCategory.of(type)) {
            case INTEGER -> type.isUnsigned() ? 'u' : 'i';
            case REAL -> 'f';
            case COMPLEX -> 'c';
            case STRING -> 'U';
            case STRUCT -> throw new IllegalArgumentException("a struct is exported field by field");
        };
    }

    /** Returns a Python string literal in ASCII. */
    private static String literal(String text) {
        return text.codePoints()
                .mapToObj(c ->
                        c >= ' ' && c < 0x7f && c != '\'' && c != '\\' ? Character.toString(c) : "\\U%08x".formatted(c))
                .collect(Collectors.joining("", "'", "'"));
    }

    private static byte[] header(String dictionary) {
        boolean wide = dictionary.length() > Character.MAX_VALUE - ALIGNMENT;
        int lead = MAGIC.length + 2 + (wide ? Integer.BYTES : Short.BYTES);
        String text = dictionary + " ".repeat(Math.floorMod(-(lead + dictionary.length() + 1), ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(lead + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .putShort((short) (wide ? 2 : 1))
                .putInt(text.length())
                .position(lead)
                .put(text.getBytes(StandardCharsets.US_ASCII))
                .array();
    }

    private int longestString(ExportedColumn column) {
        int longest = 1;
        for (VariablePart part : parts) {
            for (Box piece : part.pieces()) {
                column.read(part.with(piece));
                for (int i = 0; i < column.elements.size(); i++) {
                    String text = column.elements.text(i);
                    longest = Math.max(longest, text.codePointCount(0, text.length()));
                }
            }
        }
        return longest;
    }

    /** Writes some elements. NumPy keeps text as UTF-32, padded with zeros to the width. */
    private static void write(BufferedOutput out, ElementBuffer elements, int first, int count, int width) {
        if (elements.category() != TypeCategory.STRING) {
            out.write(elements.bytes().array(), first * width, count * width);
            return;
        }
        for (int i = first; i < first + count; i++) {
            ByteBuffer cell = ByteBuffer.allocate(width * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            elements.text(i).codePoints().forEach(cell::putInt);
            out.write(cell.array());
        }
    }
}
