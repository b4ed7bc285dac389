package org.jadios.cli.jadios.common;

import java.time.Duration;
import java.util.Locale;

/**
 * A progress bar on standard error. It appears after half a second, and only on a terminal.
 *
 * <p>The libraries for progress bars need JLine, which takes over SIGINT. With them, Ctrl-C would not delete a
 * command's unfinished output.
 */
public final class ProgressBar implements AutoCloseable {
    private static final long DELAY_NANOS = Duration.ofMillis(500).toNanos();
    private static final long REDRAW_NANOS = Duration.ofMillis(200).toNanos();
    private static final int TEXT_COLUMNS = 30;

    private final Terminal terminal;
    private final String task;
    private final long begun = System.nanoTime();
    private boolean printsResults;
    private boolean decided;
    /** The characters between the brackets, or 0 while no bar shows. */
    private int length;

    private long drawn = begun;
    private long items = 1;
    private long item;
    private double work = 1;
    private double done;

    /** Starts the clock. */
    public ProgressBar(Terminal terminal, String task) {
        this.terminal = terminal;
        this.task = task;
    }

    /** Hides the bar if the standard output is a terminal, where the bar would be mixed with the results. */
    public void hideIfOutputIsTerminal() {
        printsResults = true;
    }

    /** Never shows the bar. */
    public void hide() {
        decided = true;
    }

    /** Begins item {@code index} of {@code count}, such as a step, with {@code amount} of work. Items weigh equally. */
    public void begin(long index, long count, double amount) {
        item = index;
        items = count;
        work = amount;
        done = 0;
        advance(0);
    }

    /** Adds to the work done in the current item. */
    public void advance(long amount) {
        done += (double) amount;
        long now = System.nanoTime();
        if (!decided && now - begun > DELAY_NANOS) {
            decided = true;
            if (terminal.errIsTerminal() && !(printsResults && terminal.outIsTerminal())) {
                length = Math.max(1, terminal.size().columns() - TEXT_COLUMNS);
            }
        }
        if (length > 0 && now - drawn > REDRAW_NANOS) {
            drawn = now;
            draw(((double) item + Math.min(1, done / Math.max(1, work))) / (double) Math.max(1, items));
        }
    }

    private void draw(double fraction) {
        int filled = (int) (Math.min(1, fraction) * length);
        String bar = "=".repeat(filled) + " ".repeat(length - filled);
        String line = String.format(Locale.ROOT, "%s %3d%% [%s]", task, (int) (100 * fraction), bar);
        if (fraction > 0) {
            long seconds = (long) Math.ceil((double) (drawn - begun) / 1e9 * (1 - fraction) / fraction);
            line += String.format(Locale.ROOT, " %d:%02d left", seconds / 60, seconds % 60);
        }
        terminal.status(line);
    }

    @Override
    public void close() {
        if (length > 0) {
            terminal.status("");
            length = 0;
        }
    }
}
