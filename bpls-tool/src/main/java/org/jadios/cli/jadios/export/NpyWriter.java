package org.jadios.cli.jadios.export;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jadios.Box;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.TypeCategory;

/**
 * Writes selected parts of a variable as a NumPy {@code .npy} file for {@code jadios export}.
 *
 * <p>Version 1.0 of the format has a magic string, the header's length in two bytes, a Python dictionary that ends in a
 * newline at a multiple of 64 bytes, and the elements in row-major order.
 */
final class NpyWriter {
    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0};
    private static final int ALIGNMENT = 64;

    private final List<VariablePart> parts;
    private final List<Long> extents;
    private final ElementBuffer elements = new ElementBuffer();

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
        return extents.stream()
                .map(Object::toString)
                .collect(Collectors.joining(", ", "(", extents.size() == 1 ? ",)" : ")"));
    }

    void write(BufferedOutput out, ProgressBar progress) {
        Variable<?> variable = parts.get(0).variable();
        TypeCategory category = TypeCategory.of(variable.type());
        int width = category == TypeCategory.STRING ? longestString() : variable.elementSize();
        String code = switch (category) {
            case INTEGER -> variable.type().isUnsigned() ? "<u" : "<i";
            case REAL -> "<f";
            case COMPLEX -> "<c";
            case STRING -> "<U";
            case STRUCT -> "|V";
        };
        out.write(header("{'descr': '" + code + width + "', 'fortran_order': False, 'shape': " + shape() + ", }"));
        for (VariablePart part : parts) {
            for (Box piece : part.pieces()) {
                elements.read(part.with(piece));
                if (category == TypeCategory.STRING) {
                    writeStrings(out, width);
                } else {
                    out.write(elements.bytes().array(), 0, elements.bytes().limit());
                }
                progress.advance(piece.elementCount());
            }
        }
    }

    private static byte[] header(String dictionary) {
        int lead = MAGIC.length + Short.BYTES;
        String text = dictionary + " ".repeat(Math.floorMod(-(lead + dictionary.length() + 1), ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(lead + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .putShort((short) text.length())
                .put(text.getBytes(StandardCharsets.US_ASCII))
                .array();
    }

    private int longestString() {
        int longest = 1;
        for (VariablePart part : parts) {
            for (Box piece : part.pieces()) {
                elements.read(part.with(piece));
                for (int i = 0; i < elements.size(); i++) {
                    String text = elements.text(i);
                    longest = Math.max(longest, text.codePointCount(0, text.length()));
                }
            }
        }
        return longest;
    }

    /** NumPy keeps text as UTF-32, padded with zeros to a fixed length. */
    private void writeStrings(BufferedOutput out, int length) {
        for (int i = 0; i < elements.size(); i++) {
            ByteBuffer cell = ByteBuffer.allocate(length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            elements.text(i).codePoints().forEach(cell::putInt);
            out.write(cell.array());
        }
    }
}
