package org.jadios.cli.jadios.export;

import java.util.Arrays;
import java.util.List;
import org.jadios.Box;
import org.jadios.UsageException;
import org.jadios.cli.data.BoxPieces;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.TypeCategory;

/**
 * Writes selected parts of a variable as CSV for {@code jadios export}. A row holds the step, the block, the leading
 * indices, and then the elements along the last dimension. A 1-D array has a row for each element, and so has an array of
 * structs, with a column for each field.
 */
final class CsvWriter {
    enum Style {
        LABELLED,
        BARE
    }

    private final List<VariablePart> parts;
    private final Style style;
    private final VariablePart firstPart;
    private final List<ExportedColumn> fields;
    private final boolean struct;

    CsvWriter(List<VariablePart> parts, Style style, boolean unpack) {
        this.parts = parts;
        this.style = style;
        List<VariablePart> filled =
                parts.stream().filter(part -> part.box().elementCount() > 0).toList();
        firstPart = (filled.isEmpty() ? parts : filled).get(0);
        fields = ExportedColumn.of(firstPart, unpack);
        struct = StructFields.hasFields(firstPart.variable());
        for (VariablePart part : filled) {
            if (columns(part.box()) != columns(firstPart.box())
                    || firstColumn(part.box()) != firstColumn(firstPart.box())) {
                throw new UsageException(
                        "Cannot make one table of '" + firstPart.variable().name()
                                + "': its last dimension differs between " + firstPart.place() + " and " + part.place()
                                + ". Narrow it with --steps, --block or --count");
            }
        }
    }

    private boolean hasRowPerElement(Box box) {
        return struct || box.ndim() < 2;
    }

    private long columns(Box box) {
        return hasRowPerElement(box) ? 1 : box.count(box.ndim() - 1);
    }

    private long firstColumn(Box box) {
        return hasRowPerElement(box) ? 0 : box.start(box.ndim() - 1);
    }

    private int indexColumns(Box box) {
        return hasRowPerElement(box) ? box.ndim() : box.ndim() - 1;
    }

    void write(BufferedOutput out, ProgressBar progress) {
        if (style == Style.LABELLED) {
            writeHeader(out);
        }

        long columns = columns(firstPart.box());
        for (VariablePart part : parts) {
            long column = 0;
            for (Box piece : part.pieces()) {
                fields.forEach(field -> field.read(part.with(piece)));
                for (int i = 0; i < piece.elementCount(); i++) {
                    if (column == 0 && style == Style.LABELLED) {
                        writeLabels(out, part, BoxPieces.indexAt(piece, i));
                    }
                    writeCells(out, i);
                    column = column + 1 == columns ? 0 : column + 1;
                    out.print(column == 0 ? '\n' : ',');
                }
                progress.advance(piece.elementCount());
            }
        }
    }

    private void writeHeader(BufferedOutput out) {
        Box box = firstPart.box();
        out.print(firstPart.block() == VariablePart.WHOLE ? "step" : "step,block");
        for (int d = 0; d < indexColumns(box); d++) {
            out.print(",i" + d);
        }
        for (ExportedColumn field : fields) {
            List<String> suffixes = field.type().isComplex() ? List.of(".real", ".imag") : List.of("");
            Box titled = hasRowPerElement(box) ? Box.ofCount(field.extents) : Box.of(firstColumn(box), columns(box));
            for (long column = 0; column < titled.elementCount(); column++) {
                String title = field.variable.name()
                        + (titled.ndim() == 0 ? "" : Arrays.toString(BoxPieces.indexAt(titled, column)));
                for (String suffix : suffixes) {
                    out.print(',').print(DisplayText.csvField(title + suffix));
                }
            }
        }
        out.print('\n');
    }

    private void writeLabels(BufferedOutput out, VariablePart part, long[] index) {
        out.print(part.step()).print(',');
        if (part.block() != VariablePart.WHOLE) {
            out.print(part.block()).print(',');
        }
        for (int d = 0; d < indexColumns(part.box()); d++) {
            out.print(index[d]).print(',');
        }
    }

    private void writeCells(BufferedOutput out, int index) {
        boolean first = true;
        for (ExportedColumn field : fields) {
            for (int i = 0; i < field.length; i++) {
                writeCell(first ? out : out.print(','), field.elements, index * field.length + i);
                first = false;
            }
        }
    }

    private static void writeCell(BufferedOutput out, ElementBuffer elements, int index) {
        out.print(elements.category().isNumeric() ? elements.text(index) : DisplayText.csvField(elements.text(index)));
        if (elements.category() == TypeCategory.COMPLEX) {
            out.print(',').print(elements.imaginaryText(index));
        }
    }
}
