package org.jadios.cli.jadios.plot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.plot.Scale.Tick;

/** Draws a plot as terminal text: a line in Braille dots, and a heatmap in coloured half blocks or plain characters. */
final class TextRenderer implements PlotRenderer {
    enum ColourMode {
        COLOUR,
        PLAIN
    }

    /** The rows outside the plot area: heading, note, titles of the vertical scales, x axis, its labels and title. */
    private static final int ROWS_AROUND = 6;

    private static final int BAR_ROOM = 14;
    private static final char BRAILLE = '⠀';

    /** The bit of each dot of a Braille character, by column and then by row from the top. */
    private static final int[][] DOTS = {{0x01, 0x02, 0x04, 0x40}, {0x08, 0x10, 0x20, 0x80}};

    private static final String RESET = "\033[0m";

    private final int width;
    private final int rows;
    private final ColourMode colourMode;
    private final List<String> lines = new ArrayList<>();

    TextRenderer(int width, int height, ColourMode colourMode) {
        this.width = width;
        this.rows = height - ROWS_AROUND;
        this.colourMode = colourMode;
    }

    List<String> lines() {
        return lines;
    }

    @Override
    public int columns() {
        return 4 * width;
    }

    @Override
    public Area area(PlotData data) {
        PlotAxis y = data.y();
        int room = width - Long.toString(y.at(y.count() - 1)).length() - 2 - BAR_ROOM;
        Area area = new Area(Math.max(1, room), 2 * rows).fitted(data);
        int height = (area.height() + 1) / 2;
        return new Area(area.width(), colourMode == ColourMode.COLOUR ? 2 * height : height);
    }

    @Override
    public void draw(LineSeries series) {
        PlotData data = series.data();
        String[] labels = labels(series.values().ticks(rows / 2), rows);
        int margin = widest(labels);
        int columns = Math.max(1, width - margin - 2);
        char[][] cells = new char[rows][columns];
        for (List<LineSeries.Point> run : series.runs()) {
            for (int i = 0; i < run.size(); i++) {
                connect(cells, series, run.get(Math.max(0, i - 1)), run.get(i));
            }
        }
        addHeading(data.title(), series.note());
        lines.add(fitted(data.quantity(), width));
        for (int row = 0; row < rows; row++) {
            StringBuilder line = new StringBuilder(edge(labels[row], margin));
            for (char dots : cells[row]) {
                line.append(dots == 0 ? ' ' : (char) (BRAILLE + dots));
            }
            lines.add(line.toString().stripTrailing());
        }
        PlotAxis x = data.x();
        addXAxis(margin, columns, x.scale().ticks(tickRoom(x, columns)), x.title());
    }

    /** Sets the dots between two points, a column at a time, so that a point far off the scale costs nothing. */
    private void connect(char[][] cells, LineSeries series, LineSeries.Point from, LineSeries.Point to) {
        Scale across = series.data().x().scale();
        int dotsAcross = 2 * cells[0].length;
        int dotsUp = 4 * rows;
        int firstX = slot(across.fraction((double) from.x()), dotsAcross);
        int lastX = slot(across.fraction((double) to.x()), dotsAcross);
        double start = Math.max(-1e9, Math.min(1e9, series.values().fraction(from.y())));
        double end = Math.max(-1e9, Math.min(1e9, series.values().fraction(to.y())));
        for (int x = firstX; x <= lastX; x++) {
            double enters = x == firstX ? start : start + (end - start) * (x - 0.5 - firstX) / (lastX - firstX);
            double leaves = x == lastX ? end : start + (end - start) * (x + 0.5 - firstX) / (lastX - firstX);
            double low = Math.min(enters, leaves);
            double high = Math.max(enters, leaves);
            for (int y = slot(low, dotsUp); y <= slot(high, dotsUp) && low <= 1 && high >= 0; y++) {
                int down = dotsUp - 1 - y;
                cells[down / 4][x / 2] |= (char) DOTS[x % 2][down % 4];
            }
        }
    }

    @Override
    public void draw(Heatmap heatmap) {
        PlotData data = heatmap.data();
        int columns = heatmap.area().width();
        int perRow = colourMode == ColourMode.COLOUR ? 2 : 1;
        int height = heatmap.area().height() / perRow;
        String[] labels = labels(data.y().cellTicks(height / 2), height);
        String[] barLabels = labels(heatmap.values().ticks(height / 2), height);
        int margin = widest(labels);
        addHeading(data.title(), heatmap.note());
        String yTitle = data.y().title();
        String lead = yTitle + " ".repeat(Math.max(1, margin + columns + 4 - yTitle.length()));
        lines.add(lead + fitted(data.quantity(), Math.max(1, width - lead.length())));
        for (int row = 0; row < height; row++) {
            int upper = (height - row) * perRow - 1;
            int lower = upper - perRow + 1;
            StringBuilder line = new StringBuilder(edge(labels[row], margin));
            for (int x = 0; x < columns; x++) {
                line.append(cell(heatmap.shade(x, upper), heatmap.shade(x, lower)));
            }
            String reset = colourMode == ColourMode.COLOUR ? RESET : "";
            String bar = cell((upper + 0.5) / (height * perRow), (lower + 0.5) / (height * perRow));
            lines.add((line + reset + "  " + bar + bar + reset + " " + barLabels[row]).stripTrailing());
        }
        PlotAxis x = data.x();
        addXAxis(margin, columns, x.cellTicks(tickRoom(x, columns)), x.title());
    }

    private String cell(double upper, double lower) {
        return colourMode == ColourMode.COLOUR
                ? "\033[38;5;" + Palette.terminal(upper) + ";48;5;" + Palette.terminal(lower) + "m▀"
                : String.valueOf(Palette.character(upper));
    }

    private void addHeading(String title, String note) {
        lines.add(fitted(title, width));
        lines.add(note);
    }

    private void addXAxis(int margin, int columns, List<Tick> ticks, String title) {
        StringBuilder axis = new StringBuilder("─".repeat(columns));
        StringBuilder labels = new StringBuilder();
        for (Tick tick : ticks) {
            int column = slot(tick.fraction(), columns);
            int length = tick.label().length();
            int start = Math.min(margin + 2 + column - length / 2, width - length);
            if (start > labels.length()) {
                axis.setCharAt(column, '┬');
                labels.append(" ".repeat(start - labels.length())).append(tick.label());
            }
        }
        lines.add(" ".repeat(margin + 1) + "└" + axis);
        lines.add(labels.toString());
        lines.add(" ".repeat(Math.max(0, margin + 2 + (columns - title.length()) / 2)) + title);
    }

    private static int tickRoom(PlotAxis axis, int columns) {
        return columns / (Long.toString(axis.at(axis.count() - 1)).length() + 5);
    }

    /** Returns the label of each row from the top, which is empty for most. */
    private static String[] labels(List<Tick> ticks, int height) {
        String[] labels = new String[height];
        Arrays.fill(labels, "");
        ticks.forEach(tick -> labels[height - 1 - slot(tick.fraction(), height)] = tick.label());
        return labels;
    }

    private static int widest(String[] labels) {
        return Arrays.stream(labels).mapToInt(String::length).max().orElse(0);
    }

    private static String edge(String label, int margin) {
        return " ".repeat(margin - label.length()) + label + (label.isEmpty() ? " │" : " ┤");
    }

    private static String fitted(String text, int room) {
        return DisplayText.tail(DisplayText.printable(text), room);
    }

    private static int slot(double fraction, int slots) {
        return (int) Math.max(0, Math.min(slots - 1, fraction * slots));
    }
}
