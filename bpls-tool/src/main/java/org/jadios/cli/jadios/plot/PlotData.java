package org.jadios.cli.jadios.plot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jadios.Attribute;
import org.jadios.Box;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.RegionOptions;
import org.jadios.cli.text.TypeCategory;

/**
 * The selection that {@code jadios plot} draws: the same box of a variable at one or more steps. Works out its one or
 * two axes and its labels, and reads its values.
 */
final class PlotData {
    private static final List<String> UNIT_ATTRIBUTES = List.of("unit", "units", "Unit", "Units");

    /** Receives the values in row-major order. A value that cannot be plotted is passed as NaN. */
    @FunctionalInterface
    interface Sink {
        void accept(double value);
    }

    /** The range of the plotted values, and a line of text that summarises them. */
    record Summary(double least, double greatest, String text) {}

    private final List<VariablePart> parts;
    private final VariablePart first;
    private final List<PlotAxis> axes = new ArrayList<>();

    private PlotData(List<VariablePart> parts) {
        this.parts = parts;
        this.first = parts.get(0);
        Box box = first.box();
        if (parts.size() > 1 || box.ndim() == 0) {
            axes.add(PlotAxis.ofSteps(parts.stream().map(VariablePart::step).toList()));
        }
        for (int d = 0; d < box.ndim(); d++) {
            if (box.count(d) > 1 || (axes.isEmpty() && d == box.ndim() - 1)) {
                String alone = first.variable().kind() == Kind.LOCAL_VALUE ? "rank" : "index";
                axes.add(PlotAxis.ofIndices(box.ndim() == 1 ? alone : "dimension " + d, box.start(d), box.count(d)));
            }
        }
    }

    static PlotData of(List<VariablePart> selected, RegionOptions region) {
        VariablePart first = selected.get(0);
        if (!TypeCategory.of(first.variable().type()).isNumeric()) {
            List<Variable<?>> fields = first.variable().fields();
            throw cannotPlot(
                    first,
                    "it is a " + first.variable().type() + ", not a number"
                            + (fields.isEmpty()
                                    ? ""
                                    : ". Name one of its fields, such as "
                                            + fields.get(0).name()));
        }
        for (VariablePart part : selected) {
            if (part.block() != first.block()) {
                throw cannotPlot(first, "it is a local array, so choose one of its blocks with --block");
            } else if (!part.box().equals(first.box())) {
                throw cannotPlot(
                        first,
                        "its shape changes at step " + part.step()
                                + ", so narrow it with --steps, or with --start and --count");
            }
        }
        if (first.box().elementCount() == 0) {
            throw cannotPlot(first, "the selection is empty at " + first.place());
        }
        Box box = region.hasBox() || selected.size() > 1 ? first.box() : middleSlice(first.box());
        PlotData data =
                new PlotData(selected.stream().map(part -> part.with(box)).toList());
        if (data.axes.size() > 2) {
            throw cannotPlot(
                    first,
                    "the selection " + Arrays.toString(box.count()) + (selected.size() > 1 ? " over steps" : "")
                            + " has " + data.axes.size()
                            + " dimensions. Give all but two a count of 1, with --start and --count");
        }
        return data;
    }

    private static Box middleSlice(Box box) {
        long[] start = box.start();
        long[] count = box.count();
        int kept = 0;
        for (int d = count.length - 1; d >= 0; d--) {
            if (count[d] > 1 && ++kept > 2) {
                start[d] += count[d] / 2;
                count[d] = 1;
            }
        }
        return Box.of(start, count);
    }

    private static UsageException cannotPlot(VariablePart part, String reason) {
        return new UsageException("Cannot plot '" + part.variable().name() + "' of "
                + part.in().info().path() + ": " + reason);
    }

    boolean isLine() {
        return axes.size() == 1;
    }

    PlotAxis x() {
        return axes.get(axes.size() - 1);
    }

    /** Returns a heatmap's vertical axis, which is the slower-varying dimension. */
    PlotAxis y() {
        return axes.get(0);
    }

    /** Returns the selection as NumPy would write it, and its step. */
    String title() {
        Box box = first.box();
        StringJoiner indices = new StringJoiner(", ", "[", "]").setEmptyValue("");
        for (int d = 0; d < box.ndim(); d++) {
            indices.add(box.start(d) + (box.count(d) == 1 ? "" : ":" + box.end(d)));
        }
        return first.variable().name()
                + indices
                + (first.block() == VariablePart.WHOLE ? "" : " of block " + first.block())
                + (parts.size() == 1 ? " at step " + first.step() : " over " + parts.size() + " steps");
    }

    /** Returns the name of the values, with their unit if an attribute such as {@code T/unit} gives one. */
    String quantity() {
        String name = first.variable().name();
        Map<String, Attribute> attributes =
                first.in().attributes(parts.get(parts.size() - 1).step());
        String shown = first.variable().type().isComplex() ? "|" + name + "|" : name;
        for (String key : UNIT_ATTRIBUTES) {
            Attribute unit = attributes.get(name + "/" + key);
            if (unit != null && unit.type() == DataType.STRING && unit.length() == 1) {
                return shown + " [" + unit.value(DataType.STRING) + "]";
            }
        }
        return shown;
    }

    /** Reads all values once, and unpacks them as netCDF says. A complex one counts as its magnitude. */
    Summary scan(ScaleLimits limits, ProgressBar progress, Sink sink) {
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        long leftOut = 0;
        boolean complex = first.variable().type().isComplex();
        ElementBuffer elements = new ElementBuffer();
        progress.begin(0, 1, VariablePart.elementCount(parts));
        for (VariablePart part : parts) {
            for (Box piece : part.pieces()) {
                elements.readUnpacked(part.with(piece));
                for (int i = 0; i < elements.size(); i++) {
                    double value = complex ? Math.hypot(elements.real(i), elements.imaginary(i)) : elements.real(i);
                    if (limits.admits(value)) {
                        least = Math.min(least, value);
                        greatest = Math.max(greatest, value);
                        sink.accept(value);
                    } else {
                        leftOut++;
                        sink.accept(Double.NaN);
                    }
                }
                progress.advance(piece.elementCount());
            }
        }
        String unfit = limits.log() ? "NaN, infinite or not positive" : "NaN or infinite";
        if (least > greatest) {
            throw cannotPlot(first, "all selected values are " + unfit);
        }
        String range = least == greatest
                ? "constant " + Scale.brief(least)
                : "min " + Scale.brief(least) + ", max " + Scale.brief(greatest);
        return new Summary(least, greatest, range + (leftOut == 0 ? "" : "; " + leftOut + " " + unfit));
    }
}
