package org.jadios.cli.jadios.export;

import java.util.List;
import java.util.regex.Pattern;
import org.jadios.Box;
import org.jadios.UsageException;
import org.jadios.cli.data.Elements;
import org.jadios.cli.data.Part;
import org.jadios.cli.data.Slabs;
import org.jadios.cli.jadios.common.Meter;
import org.jadios.cli.text.Family;
import org.jadios.cli.text.Output;

/**
 * A table of parts. A row holds the step, the block, the leading indices, and then the elements along the last
 * dimension. A 1-D array has a row for each element.
 */
final class Csv {
    enum Style {
        LABELLED,
        BARE
    }

    /** Text that a spreadsheet would run as a formula, or that begins with the apostrophe that prevents it. */
    private static final Pattern ACTIVE = Pattern.compile("['\\t\\r\\n]|\\s*[=+@-]");

    private final List<Part> parts;
    private final Style style;
    private final Part model;

    Csv(List<Part> parts, Style style) {
        this.parts = parts;
        this.style = style;
        List<Part> filled =
                parts.stream().filter(part -> part.box().elementCount() > 0).toList();
        model = (filled.isEmpty() ? parts : filled).get(0);
        for (Part part : filled) {
            if (columns(part.box()) != columns(model.box()) || firstColumn(part.box()) != firstColumn(model.box())) {
                throw new UsageException(
                        "Cannot make one table of '" + model.variable().name()
                                + "': its last dimension differs between " + model.place() + " and " + part.place()
                                + ". Narrow it with --steps, --block or --count");
            }
        }
    }

    private static long columns(Box box) {
        return box.ndim() < 2 ? 1 : box.count(box.ndim() - 1);
    }

    private static long firstColumn(Box box) {
        return box.ndim() < 2 ? 0 : box.start(box.ndim() - 1);
    }

    private static int indexColumns(Box box) {
        return box.ndim() < 2 ? box.ndim() : box.ndim() - 1;
    }

    void write(Output out, Meter meter) {
        if (style == Style.LABELLED) {
            writeHeader(out);
        }
        Elements elements = new Elements();
        long columns = columns(model.box());
        for (Part part : parts) {
            long column = 0;
            for (Box slab : part.slabs()) {
                elements.read(part.with(slab));
                for (int i = 0; i < elements.size(); i++) {
                    if (column == 0 && style == Style.LABELLED) {
                        writeLabels(out, part, Slabs.indexAt(slab, i));
                    }
                    writeCell(out, elements, i);
                    column = column + 1 == columns ? 0 : column + 1;
                    out.print(column == 0 ? '\n' : ',');
                }
                meter.advance(slab.elementCount());
            }
        }
    }

    private void writeHeader(Output out) {
        Box box = model.box();
        out.print(model.block() == Part.WHOLE ? "step" : "step,block");
        for (int d = 0; d < indexColumns(box); d++) {
            out.print(",i" + d);
        }
        List<String> suffixes = model.variable().type().isComplex() ? List.of(".real", ".imag") : List.of("");
        for (long column = 0; column < columns(box); column++) {
            String title = model.variable().name() + (box.ndim() < 2 ? "" : "[" + (firstColumn(box) + column) + "]");
            for (String suffix : suffixes) {
                out.print(',').print(text(title + suffix));
            }
        }
        out.print('\n');
    }

    private static void writeLabels(Output out, Part part, long[] index) {
        out.print(part.step()).print(',');
        if (part.block() != Part.WHOLE) {
            out.print(part.block()).print(',');
        }
        for (int d = 0; d < indexColumns(part.box()); d++) {
            out.print(index[d]).print(',');
        }
    }

    private static void writeCell(Output out, Elements elements, int index) {
        out.print(elements.family().isNumeric() ? elements.text(index) : text(elements.text(index)));
        if (elements.family() == Family.COMPLEX) {
            out.print(',').print(elements.imaginaryText(index));
        }
    }

    private static String text(String text) {
        return (ACTIVE.matcher(text).lookingAt() ? "\"'" : "\"") + text.replace("\"", "\"\"") + '"';
    }
}
