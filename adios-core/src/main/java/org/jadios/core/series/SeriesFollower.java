package org.jadios.core.series;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.MetadataSource.Writer;
import org.jadios.core.series.ExaminedFile.State;
import org.jadios.storage.FileStatus;
import org.jadios.storage.WriterWatch;
import org.jspecify.annotations.Nullable;

/** Finds the next file of a series for a stream, on rank 0, and tells whether more can come. */
final class SeriesFollower {
    /** Nothing in another program's HDF5 file says that it is finished, so the newest must have stood still for this long. */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    private final Series series;
    private final Settings settings;
    private final WriterWatch watch;

    /** The files that were listed and have not been taken, so that catching up needs one listing. */
    private final Deque<SeriesFile> waiting = new ArrayDeque<>();

    private long lastArrival = System.nanoTime();
    private @Nullable FileStatus settling;
    private long settlingSince;

    SeriesFollower(Series series, Settings settings) {
        this.series = series;
        this.settings = settings;
        watch = new WriterWatch(series.lockFile());
    }

    /** Adds the next file to those that the stream has, if it is ready. */
    Writer poll(List<SeriesFile> taken) {
        if (take(taken, false)) {
            return Writer.RUNNING;
        }
        // Asked before the listing, which then has all the files of a writer that has ended.
        boolean locked = series.lockFile().exists();
        boolean died = locked && watch.hasDied();
        List<SeriesFile> listed = series.listUnlessMoving(notice -> {}).orElse(null);
        if (listed == null) {
            boolean abandoned = died || !series.lockFile().exists();
            return abandoned && series.listUnlessMoving(notice -> {}).isEmpty() ? Writer.DIED : Writer.RUNNING;
        }
        long last = taken.isEmpty() ? -1 : taken.get(taken.size() - 1).number();
        if (!listed.isEmpty() && listed.get(listed.size() - 1).number() < last) {
            throw new AdiosException(series.pattern() + " was overwritten or cut back while it was being read");
        }
        waiting.clear();
        listed.stream().filter(file -> file.number() > last).forEach(waiting::add);
        boolean closed = !locked && series.wasClosedAfter(listed);
        if (take(taken, closed)) {
            return Writer.RUNNING;
        }
        return died ? Writer.DIED : closed || (!locked && hasTimedOut()) ? Writer.CLOSED : Writer.RUNNING;
    }

    private boolean hasTimedOut() {
        Duration limit = settings.openTimeout();
        return !limit.isZero()
                && waiting.isEmpty()
                && Duration.ofNanos(System.nanoTime() - lastArrival).compareTo(limit) > 0;
    }

    /** Takes one file, so that rotation cannot remove it before it is read; but all if some are to be skipped. */
    private boolean take(List<SeriesFile> taken, boolean closed) {
        int before = taken.size();
        while (!waiting.isEmpty()
                && (taken.size() == before || settings.selectedSteps().isPresent())) {
            try (ExaminedFile next = ExaminedFile.of(waiting.getFirst(), series.formats(), settings)) {
                if (next.state() == State.GONE) {
                    Failures.warn(series.pattern() + ": " + next.problem() + " before the stream came to it");
                } else if (closed || isFinal(next)) {
                    taken.add(next.file());
                    lastArrival = System.nanoTime();
                } else {
                    break;
                }
                waiting.removeFirst();
            }
        }
        return taken.size() > before;
    }

    /** Returns whether a file will stay as it is. One that is not whole then fails its step. */
    private boolean isFinal(ExaminedFile next) {
        boolean newest = waiting.size() == 1;
        if (next.state() != State.WHOLE) {
            return next.state() == State.SEVERAL_STEPS
                    || (!newest
                            && !(next.state() == State.UNFINISHED
                                    && watch.liveToken().isPresent()));
        }
        if (!newest
                || next.file().path().isFolder()
                || next.source().summary().producer().equals("jadios")) {
            return true;
        }
        FileStatus status = next.file().path().status();
        if (!Objects.equals(status, settling)) {
            settling = status;
            settlingSince = System.nanoTime();
        }
        return System.nanoTime() - settlingSince > SETTLING.toNanos();
    }
}
