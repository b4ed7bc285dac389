package org.jadios.cli.jadios.common;

import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error. It appears once work has taken a while, and only on a terminal. */
public final class Meter implements AutoCloseable {
    private static final long PATIENCE_NANOS = Duration.ofMillis(500).toNanos();
    private static final int FULL = 100;
    private static final int REDRAW_MILLIS = 200;

    private final Terminal terminal;
    private final String task;
    private final long begun = System.nanoTime();
    private boolean printsResults;
    private boolean decided;
    private @Nullable ProgressBar bar;
    private long items = 1;
    private long item;
    private double work = 1;
    private double done;

    /** Starts the clock. */
    public Meter(Terminal terminal, String task) {
        this.terminal = terminal;
        this.task = task;
    }

    /** Shows no bar if the standard output is a terminal, where it would tangle with the results. */
    public void hideIfResultsShow() {
        printsResults = true;
    }

    /** Never shows the bar. */
    public void hide() {
        decided = true;
    }

    /** Begins one of several items that count the same, such as steps, and gives the amount of work in it. */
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
        if (!decided && System.nanoTime() - begun > PATIENCE_NANOS) {
            decided = true;
            bar = terminal.errIsTerminal() && !(printsResults && terminal.outIsTerminal()) ? draw() : null;
        }
        if (bar != null) {
            bar.stepTo(percent());
        }
    }

    private long percent() {
        return (long) (FULL * ((double) item + Math.min(1, done / Math.max(1, work))) / (double) Math.max(1, items));
    }

    // The library's own consumer would take over SIGINT, after which Ctrl-C runs no shutdown hook.
    private ProgressBar draw() {
        return ProgressBar.builder()
                .setTaskName(task)
                .setInitialMax(FULL)
                .startsFrom(percent(), Duration.ofNanos(System.nanoTime() - begun))
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(REDRAW_MILLIS)
                .continuousUpdate()
                .setConsumer(new DelegatingProgressBarConsumer(
                        terminal::status, terminal.size().columns() - 1))
                .build();
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            terminal.status("");
            bar = null;
        }
    }
}
