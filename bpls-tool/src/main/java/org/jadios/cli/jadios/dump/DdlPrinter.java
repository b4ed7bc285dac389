package org.jadios.cli.jadios.dump;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.text.BufferedOutput;
import org.jadios.cli.text.ElementFormat;
import org.jadios.cli.text.TypeCategory;

/**
 * Prints groups, datasets and attributes for {@code jadios dump} in HDF5's data description language (DDL), as h5dump
 * 1.14 does.
 */
final class DdlPrinter {
    static final int INDENT = 3;

    /**
     * How data is shown.
     *
     * @param realFormat the C format of floating-point numbers
     * @param width the width of lines, or 0 for no limit
     * @param data whether data is shown at all
     * @param subsets whether the data of variables is that of a selection
     */
    record Style(String realFormat, int width, boolean data, boolean subsets) {
        Style {
            if (width < 0) {
                throw new UsageException("--width cannot be negative");
            }
            try {
                ElementFormat.of(DataType.FLOAT64, realFormat);
            } catch (IllegalArgumentException e) {
                throw new UsageException("Bad --format: " + e.getMessage(), e);
            }
        }
    }

    private final BufferedOutput out;
    private final Style style;
    private final ProgressBar progress;
    private final DdlDataPrinter lines;
    private int depth;

    DdlPrinter(BufferedOutput out, Style style, ProgressBar progress) {
        this.out = out;
        this.style = style;
        this.progress = progress;
        this.lines = new DdlDataPrinter(out, style.realFormat(), style.width());
    }

    void open(String keyword, String name) {
        open(keyword + " " + DisplayText.quote(name));
    }

    private void open(String title) {
        line(title + " {");
        depth++;
    }

    void close() {
        depth--;
        line("}");
    }

    void comment(String text) {
        line("COMMENT " + DisplayText.quote(text));
    }

    private void line(String text) {
        out.repeat(' ', depth * INDENT).println(text);
    }

    void attribute(String name, Attribute attribute) {
        Box box = attribute.isArray() ? Box.ofCount(attribute.length()) : Box.ofCount();
        open("ATTRIBUTE", name);
        datatype(attribute.type(), attribute.type().size());
        dataspace(box.count());
        if (style.data()) {
            line("DATA {");
            lines.begin(attribute.type(), box, depth * INDENT, DdlDataPrinter.Planes.JOINED);
            lines.add(attribute.array(attribute.type()), attribute.length());
            line("}");
        }
        close();
    }

    /** Prints an HDF5 dataset's type and shape, and the data of the given part. */
    void dataset(VariablePart part, long[] shape) {
        Variable<?> variable = part.variable();
        Box box = part.box();
        datatype(variable.type(), variable.elementSize());
        dataspace(shape);
        if (style.subsets()) {
            long[] ones = new long[box.ndim()];
            Arrays.fill(ones, 1);
            open("SUBSET");
            line("START " + tuple(box.start()) + ";");
            line("STRIDE " + tuple(ones) + ";");
            line("COUNT " + tuple(box.count()) + ";");
            line("BLOCK " + tuple(ones) + ";");
        }
        if (style.data()) {
            line("DATA {");
            DdlDataPrinter.Planes planes = style.subsets() ? DdlDataPrinter.Planes.APART : DdlDataPrinter.Planes.JOINED;
            lines.begin(variable.type(), box, depth * INDENT, planes);
            for (Box piece : part.pieces()) {
                lines.add(part.with(piece).read(), (int) piece.elementCount());
                progress.advance(piece.elementCount());
            }
            line("}");
        }
        if (style.subsets()) {
            close();
        }
    }

    private void datatype(DataType<?, ?> type, int size) {
        int bits = size * Byte.SIZE;
        switch (TypeCategory.of(type)) {
            case INTEGER -> line("DATATYPE  H5T_STD_" + (type.isUnsigned() ? "U" : "I") + bits + "LE");
            case REAL ->
                line(
                        type == DataType.LONG_DOUBLE
                                ? "DATATYPE  128-bit little-endian floating-point 80-bit precision"
                                : "DATATYPE  H5T_IEEE_F" + bits + "LE");
            case COMPLEX ->
                composite("H5T_COMPOUND", "H5T_IEEE_F" + bits / 2 + "LE \"r\"", "H5T_IEEE_F" + bits / 2 + "LE \"i\"");
            case STRING ->
                composite(
                        "H5T_STRING",
                        "STRSIZE H5T_VARIABLE",
                        "STRPAD H5T_STR_NULLTERM",
                        "CSET H5T_CSET_UTF8",
                        "CTYPE H5T_C_S1");
            case STRUCT -> throw new IllegalArgumentException("a struct is dumped field by field");
        }
    }

    private void composite(String name, String... members) {
        open("DATATYPE  " + name);
        for (String member : members) {
            line(member + ";");
        }
        close();
    }

    private void dataspace(long[] shape) {
        line("DATASPACE  " + (shape.length == 0 ? "SCALAR" : "SIMPLE { " + tuple(shape) + " / " + tuple(shape) + " }"));
    }

    private static String tuple(long[] numbers) {
        return Arrays.stream(numbers).mapToObj(Long::toString).collect(Collectors.joining(", ", "( ", " )"));
    }
}
