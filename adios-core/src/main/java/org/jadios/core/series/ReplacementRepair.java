package org.jadios.core.series;

import java.util.List;
import org.jadios.Repair;
import org.jadios.core.engine.Failures;
import org.jadios.core.publish.Ownership;
import org.jadios.storage.StoragePath;

/** The repair of a series whose {@link SeriesReplacement} was interrupted. */
final class ReplacementRepair implements Repair {
    private final Series series;
    private final List<String> actions;
    private final long keptSteps;

    ReplacementRepair(Series series) {
        this.series = series;
        boolean published = series.replacing().exists();
        StoragePath hidden = published ? series.replacing() : series.retired();
        actions = published
                ? List.of("move the new files in " + hidden + " into place", "remove the old files, which they replace")
                : List.of(
                        "move the old files in " + hidden + " back",
                        "remove the unpublished " + series.draft().folder());
        keptSteps = hidden.list().size()
                + series.entries().stream()
                        .filter(name -> series.numberIn(name) >= 0)
                        .count();
    }

    @Override
    public List<String> actions() {
        return actions;
    }

    @Override
    public long keptSteps() {
        return keptSteps;
    }

    @Override
    public long droppedSteps() {
        return 0;
    }

    @Override
    public void apply() {
        try {
            Ownership ownership = series.lock();
            try {
                new SeriesReplacement(series, ownership.lease()).settle();
                series.markClosed(series.list(notice -> {}));
            } catch (RuntimeException | Error e) {
                ownership.releaseAfter(e);
                throw e;
            }
            ownership.release(true);
        } catch (RuntimeException e) {
            throw Failures.within("Cannot repair " + series.pattern(), e);
        }
    }

    @Override
    public void applyDroppingSteps() {
        apply();
    }
}
