package org.jadios.cli.jadios.plot;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import javax.imageio.ImageIO;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.plot.Scale.Tick;

/** Draws a plot as a PNG image. Lengths are in ems, so that a larger image shows the same figure more sharply. */
final class PngRenderer implements PlotRenderer {
    private static final Color INK = new Color(0x202020);
    private static final Color FAINT_INK = new Color(0x606060);
    private static final Color GRID = new Color(0xe6e6e6);
    private static final Color LINE = new Color(0x1f5fa8);
    private static final int MAX_MARKERS = 60;

    /** Points are clamped to this many frame heights from the frame, since the rasteriser fails on distant ones. */
    private static final double FARTHEST = 1000;

    private final BufferedImage image;
    private final Graphics2D pen;
    private final Font font;
    private final int em;
    private final int top;
    private final int bottom;

    /** Fails if Java cannot draw text. */
    PngRenderer(int width, int height) {
        image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        em = Math.max(11, Math.min(width / 64, height / 42));
        top = 4 * em + em / 2;
        bottom = height - 4 * em;
        font = new Font(Font.SANS_SERIF, Font.PLAIN, em);
        pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        pen.setFont(font);
        pen.drawString("0", 0, em);
        pen.setColor(Color.WHITE);
        pen.fillRect(0, 0, width, height);
    }

    void write(Path file) throws IOException {
        ImageIO.setUseCache(false);
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(image, "png", out);
        }
    }

    @Override
    public int columns() {
        return 2 * image.getWidth();
    }

    @Override
    public Area area(PlotData data) {
        return new Area(image.getWidth() - labelRoom(data.y()) - 13 * em, bottom - top).fitted(data);
    }

    private int labelRoom(PlotAxis axis) {
        return widthOf(Long.toString(axis.at(axis.count() - 1))) + 3 * em + em / 2;
    }

    @Override
    public void draw(LineSeries series) {
        PlotData data = series.data();
        Scale across = data.x().scale();
        List<Tick> yTicks = series.values().ticks((bottom - top) / (3 * em));
        int left = widest(yTicks) + 3 * em + em / 2;
        Rectangle frame = new Rectangle(left, top, image.getWidth() - left - 3 * em, bottom - top);
        Rectangle inner = new Rectangle(frame);
        inner.grow(-em, -em);
        List<Tick> xTicks = ticksThatFit(across::ticks, inner.width);
        pen.setColor(GRID);
        xTicks.forEach(tick -> pen.fillRect(xOf(tick, inner), frame.y, 1, frame.height));
        yTicks.forEach(tick -> pen.fillRect(frame.x, yOf(tick, inner), frame.width, 1));
        drawRuns(series, frame, inner);
        drawAxes(frame, inner, xTicks, data.x().title(), yTicks, data.quantity());
        drawHeading(data.title(), series.note(), frame);
    }

    private void drawRuns(LineSeries series, Rectangle frame, Rectangle inner) {
        Graphics2D line = (Graphics2D) pen.create();
        line.clip(frame);
        line.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        line.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        line.setStroke(new BasicStroke(em / 9f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        line.setColor(LINE);
        PlotAxis axis = series.data().x();
        double radius = em / 5.0;
        for (List<LineSeries.Point> run : series.runs()) {
            Path2D path = new Path2D.Double();
            for (LineSeries.Point point : run) {
                double up =
                        Math.max(-FARTHEST, Math.min(FARTHEST, series.values().fraction(point.y())));
                double x = inner.x + axis.scale().fraction((double) point.x()) * inner.width + 0.5;
                double y = inner.getMaxY() - up * inner.height + 0.5;
                if (path.getCurrentPoint() == null) {
                    path.moveTo(x, y);
                } else {
                    path.lineTo(x, y);
                }
                if (axis.count() <= MAX_MARKERS || run.size() == 1) {
                    line.fill(new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius));
                }
            }
            line.draw(path);
        }
        line.dispose();
    }

    @Override
    public void draw(Heatmap heatmap) {
        PlotData data = heatmap.data();
        Area area = heatmap.area();
        List<Tick> barTicks = heatmap.values().ticks(area.height() / (3 * em));
        int before = labelRoom(data.y());
        int after = widest(barTicks) + 6 * em;
        int left = before + Math.max(0, (image.getWidth() - before - area.width() - after) / 2);
        Rectangle frame = new Rectangle(left, (top + bottom - area.height()) / 2, area.width(), area.height());
        for (int y = 0; y < frame.height; y++) {
            for (int x = 0; x < frame.width; x++) {
                image.setRGB(frame.x + x, frame.y + frame.height - 1 - y, Palette.rgb(heatmap.shade(x, y)));
            }
        }
        List<Tick> xTicks = ticksThatFit(data.x()::cellTicks, frame.width);
        List<Tick> yTicks = data.y().cellTicks(frame.height / (3 * em));
        drawAxes(frame, frame, xTicks, data.x().title(), yTicks, data.y().title());
        Rectangle bar = new Rectangle(frame.x + frame.width + 3 * em / 2, frame.y, 5 * em / 4, frame.height);
        drawBar(bar, barTicks, data.quantity());
        drawHeading(data.title(), heatmap.note(), frame);
    }

    private void drawBar(Rectangle bar, List<Tick> ticks, String title) {
        for (int y = 0; y < bar.height; y++) {
            pen.setColor(new Color(Palette.rgb(1 - (y + 0.5) / bar.height)));
            pen.fillRect(bar.x, bar.y + y, bar.width, 1);
        }
        outline(bar);
        int right = bar.x + bar.width;
        for (Tick tick : ticks) {
            pen.fillRect(right, yOf(tick, bar), em / 3, 1);
            pen.drawString(tick.label(), right + em / 2, yOf(tick, bar) + 3 * em / 8);
        }
        drawVertical(title, Math.min(right + widest(ticks) + 2 * em, image.getWidth() - em / 2), bar);
    }

    private void drawAxes(
            Rectangle frame, Rectangle inner, List<Tick> xTicks, String xTitle, List<Tick> yTicks, String yTitle) {
        outline(frame);
        int base = frame.y + frame.height;
        for (Tick tick : xTicks) {
            pen.fillRect(xOf(tick, inner), base, 1, em / 3);
            drawCentred(tick.label(), xOf(tick, inner), base + 3 * em / 2);
        }
        drawCentred(xTitle, frame.x + frame.width / 2, base + 3 * em);
        for (Tick tick : yTicks) {
            pen.fillRect(frame.x - 1 - em / 3, yOf(tick, inner), em / 3, 1);
            pen.drawString(tick.label(), frame.x - widthOf(tick.label()) - 2 * em / 3, yOf(tick, inner) + 3 * em / 8);
        }
        drawVertical(yTitle, frame.x - widest(yTicks) - 3 * em / 2, frame);
    }

    private void drawHeading(String title, String note, Rectangle frame) {
        int middle = frame.x + frame.width / 2;
        pen.setColor(FAINT_INK);
        drawCentred(note, middle, frame.y - 3 * em / 4);
        pen.setColor(INK);
        pen.setFont(font.deriveFont(Font.BOLD, em * 1.2f));
        drawCentred(title, middle, frame.y - 9 * em / 4);
    }

    private void outline(Rectangle box) {
        pen.setColor(INK);
        pen.drawRect(box.x - 1, box.y - 1, box.width + 1, box.height + 1);
    }

    /** Returns as many ticks as have room for their labels side by side. */
    private List<Tick> ticksThatFit(IntFunction<List<Tick>> ticks, int length) {
        return ticks.apply(length / (widest(ticks.apply(length / em)) + 3 * em));
    }

    private void drawCentred(String text, int x, int baseline) {
        String shown = fitted(text, image.getWidth() - em);
        int width = widthOf(shown);
        pen.drawString(shown, Math.max(em / 2, Math.min(x - width / 2, image.getWidth() - width - em / 2)), baseline);
    }

    private void drawVertical(String text, int baseline, Rectangle beside) {
        String shown = fitted(text, bottom - top + 4 * em);
        Graphics2D turned = (Graphics2D) pen.create();
        turned.translate(baseline, beside.y + (beside.height + widthOf(shown)) / 2);
        turned.rotate(-Math.PI / 2);
        turned.drawString(shown, 0, 0);
        turned.dispose();
    }

    /** Shortens text to fit by dropping its start, since the end of a path and the unit matter most. */
    private String fitted(String text, int room) {
        String whole = DisplayText.printable(text);
        for (int kept = Math.min(room, whole.codePointCount(0, whole.length())); ; kept--) {
            String shown = DisplayText.tail(whole, kept);
            if (widthOf(shown) <= room) {
                return shown;
            }
        }
    }

    private int widest(List<Tick> ticks) {
        return ticks.stream().mapToInt(tick -> widthOf(tick.label())).max().orElse(0);
    }

    private int widthOf(String text) {
        return pen.getFontMetrics().stringWidth(text);
    }

    private static int xOf(Tick tick, Rectangle box) {
        return box.x + (int) Math.round(tick.fraction() * box.width);
    }

    private static int yOf(Tick tick, Rectangle box) {
        return box.y + box.height - (int) Math.round(tick.fraction() * box.height);
    }
}
