package org.jadios.benchmarks.comparison;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Formats benchmark results as a Markdown table, padded so that it is also readable in a terminal. */
public final class MarkdownTable {
    private final List<List<String>> lines = new ArrayList<>();

    /** Starts a table with these headings. */
    public MarkdownTable(List<String> headings) {
        lines.add(headings);
        lines.add(Collections.nCopies(headings.size(), "---"));
    }

    /** Returns a number to three significant digits, or nothing for NaN. */
    public static String number(double value) {
        return Double.isFinite(value)
                ? new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString()
                : "";
    }

    /** Adds a line with a cell for each heading. */
    public void add(List<String> cells) {
        lines.add(cells);
    }

    @Override
    public String toString() {
        int[] widths = new int[lines.get(0).size()];
        for (List<String> line : lines) {
            for (int i = 0; i < widths.length - 1; i++) {
                widths[i] = Math.max(widths[i], line.get(i).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> line : lines) {
            for (int i = 0; i < widths.length; i++) {
                text.append("| ").append(line.get(i));
                text.append(" ".repeat(Math.max(0, widths[i] - line.get(i).length()) + 1));
            }
            text.append("|\n");
        }
        return text.toString();
    }
}
