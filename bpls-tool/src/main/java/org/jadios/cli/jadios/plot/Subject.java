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
import org.jadios.cli.data.Elements;
import org.jadios.cli.data.Part;
import org.jadios.cli.jadios.common.Meter;
import org.jadios.cli.jadios.common.Region;
import org.jadios.cli.text.Family;

/** What is plotted: the same box at one or more steps, running along one or two axes. */
final class Subject {
    private static final List<String> UNIT_ATTRIBUTES = List.of("unit", "units", "Unit", "Units");

    /** Hears the values in row-major order. One that has no place on the scale comes as NaN. */
    @FunctionalInterface
    interface Sink {
        void accept(double value);
    }

    /** The range of the values that were drawn, and a line that sums them up. */
    record Summary(double least, double greatest, String text) {}

    private final List<Part> parts;
    private final Part first;
    private final List<Axis> axes = new ArrayList<>();

    private Subject(List<Part> parts) {
        this.parts = parts;
        this.first = parts.get(0);
        Box box = first.box();
        if (parts.size() > 1 || box.ndim() == 0) {
            axes.add(Axis.ofSteps(parts.stream().map(Part::step).toList()));
        }
        for (int d = 0; d < box.ndim(); d++) {
            if (box.count(d) > 1 || (axes.isEmpty() && d == box.ndim() - 1)) {
                String alone = first.variable().kind() == Kind.LOCAL_VALUE ? "rank" : "index";
                axes.add(Axis.ofIndices(box.ndim() == 1 ? alone : "dimension " + d, box.start(d), box.count(d)));
            }
        }
    }

    static Subject of(List<Part> selected, Region region) {
        Part first = selected.get(0);
        if (!Family.of(first.variable().type()).isNumeric()) {
            throw refusal(first, "it is a " + first.variable().type() + ", not a number");
        }
        for (Part part : selected) {
            if (part.block() != first.block()) {
                throw refusal(first, "it is a local array, so choose one of its blocks with --block");
            } else if (!part.box().equals(first.box())) {
                throw refusal(
                        first,
                        "its shape changes at step " + part.step()
                                + ", so narrow it with --steps, or with --start and --count");
            }
        }
        if (first.box().elementCount() == 0) {
            throw refusal(first, "the selection is empty at " + first.place());
        }
        Box box = region.hasBox() || selected.size() > 1 ? first.box() : middleSlice(first.box());
        Subject subject =
                new Subject(selected.stream().map(part -> part.with(box)).toList());
        if (subject.axes.size() > 2) {
            throw refusal(
                    first,
                    "the selection " + Arrays.toString(box.count()) + (selected.size() > 1 ? " over steps" : "")
                            + " has " + subject.axes.size()
                            + " dimensions. Give all but two a count of 1, with --start and --count");
        }
        return subject;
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

    private static UsageException refusal(Part part, String reason) {
        return new UsageException("Cannot plot '" + part.variable().name() + "' of "
                + part.in().info().path() + ": " + reason);
    }

    boolean isLine() {
        return axes.size() == 1;
    }

    Axis x() {
        return axes.get(axes.size() - 1);
    }

    /** Returns the slower of a picture's axes. */
    Axis y() {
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
                + (first.block() == Part.WHOLE ? "" : " of block " + first.block())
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

    /** Reads all values once. A complex one counts as its magnitude. */
    Summary scan(Limits limits, Meter meter, Sink sink) {
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        long leftOut = 0;
        boolean complex = first.variable().type().isComplex();
        Elements elements = new Elements();
        meter.begin(0, 1, Part.elementCount(parts));
        for (Part part : parts) {
            for (Box slab : part.slabs()) {
                elements.read(part.with(slab));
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
                meter.advance(slab.elementCount());
            }
        }
        String unfit = limits.log() ? "NaN, infinite or not positive" : "NaN or infinite";
        if (least > greatest) {
            throw refusal(first, "all selected values are " + unfit);
        }
        String range = least == greatest
                ? "constant " + Scale.brief(least)
                : "min " + Scale.brief(least) + ", max " + Scale.brief(greatest);
        return new Summary(least, greatest, range + (leftOut == 0 ? "" : "; " + leftOut + " " + unfit));
    }
}
