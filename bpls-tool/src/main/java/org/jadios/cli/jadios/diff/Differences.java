package org.jadios.cli.jadios.diff;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jadios.cli.data.ElementBuffer;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.text.TypeCategory;

/** Collects and describes the differences that {@code jadios diff} finds in one variable or attribute. */
final class Differences {
    private static final MathContext SHOWN_DIGITS = new MathContext(6);

    /** The first mismatch of each aspect, such as the shape. */
    private final Map<String, Mismatch> mismatches = new LinkedHashMap<>();

    private long compared;
    private long differing;
    private String first = "";
    private String largest = "";
    private double largestGap;

    private record Mismatch(String text, long lastStep, long laterSteps) {}

    /** Records a difference in an aspect such as type or shape. The first is described, and later steps are counted. */
    void mismatch(String aspect, long step, String text) {
        mismatches.merge(
                aspect,
                new Mismatch(text, step, 0),
                (old, now) -> old.lastStep == step ? old : new Mismatch(old.text, step, old.laterSteps + 1));
    }

    /** Compares two buffers element by element. {@code place} describes an index in them for the report. */
    void compare(ElementBuffer a, ElementBuffer b, Tolerance tolerance, IntFunction<String> place) {
        compared += a.size();
        if (a.type() == b.type()
                && a.category() != TypeCategory.STRING
                && a.bytes().equals(b.bytes())) {
            return;
        }
        int worst = -1;
        for (int i = 0; i < a.size(); i++) {
            double gap = tolerance.gap(a, b, i);
            if (gap > 0 && differing++ == 0) {
                first = describe(place.apply(i), a, b, i, gap);
            }
            if (gap > largestGap) {
                largestGap = gap;
                worst = i;
            }
        }
        if (worst >= 0) {
            largest = describe(place.apply(worst), a, b, worst, largestGap);
        }
    }

    boolean isEmpty() {
        return differing == 0 && mismatches.isEmpty();
    }

    List<String> lines(String subject) {
        List<String> lines = new ArrayList<>();
        for (Mismatch mismatch : mismatches.values()) {
            long later = mismatch.laterSteps;
            lines.add(subject + ": " + mismatch.text
                    + (later == 0 ? "" : " (and at " + DisplayText.counted(later, "later step") + ")"));
        }
        if (differing == 1) {
            lines.add(subject + ": 1 of " + DisplayText.counted(compared, "element") + " differs");
            lines.add("  at " + first);
        } else if (differing > 1) {
            lines.add(subject + ": " + differing + " of " + compared + " elements differ");
            lines.add("  first   at " + first);
            lines.add("  largest at " + largest);
        }
        return lines;
    }

    private static String describe(String place, ElementBuffer a, ElementBuffer b, int index, double gap) {
        String values = place + ": " + show(a, index) + " vs " + show(b, index);
        if (Double.isInfinite(gap)) {
            return values;
        }
        BigDecimal rounded = new BigDecimal(gap).round(SHOWN_DIGITS).stripTrailingZeros();
        String text = gap >= 1 && gap < 1e6 ? rounded.toPlainString() : rounded.toString();
        return values + ", off by " + text.replace('E', 'e');
    }

    private static String show(ElementBuffer elements, int index) {
        return switch (elements.category()) {
            case STRING -> DisplayText.quote(elements.stringBytes(index));
            case COMPLEX -> "(" + elements.text(index) + ", " + elements.imaginaryText(index) + ")";
            default -> elements.text(index);
        };
    }
}
