package org.jadios.core.series;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.read.Verifier;
import org.jadios.core.series.ExaminedFile.State;

/** Finds the file of a series from which to restart: the one of the highest number that is finished and undamaged. */
public final class NewestFile {
    private final Series series;
    private final Settings settings;

    /** On rank 0: the files that have not been tried, and why those after them were passed over. */
    private final List<SeriesFile> left = new ArrayList<>();

    private final List<String> notices = new ArrayList<>();
    private boolean sawDamage;

    private NewestFile(Series series, Settings settings) {
        this.series = series;
        this.settings = settings;
    }

    /** Returns that file as a series of one step, or nothing if no file was ever finished. Collective. */
    public static Optional<Format> find(Series series, Settings settings, Communicator comm) {
        return new NewestFile(series, settings).find(comm);
    }

    private Optional<Format> find(Communicator comm) {
        Failures.onRoot(comm, () -> {
            left.addAll(series.list(notices::add));
            // Starting afresh beside checkpoints that a slip in the pattern hides would waste them.
            if (left.isEmpty() && !notices.isEmpty()) {
                throw new UsageException(notices.get(0));
            }
        });
        while (true) {
            String name = new RankMessage.In(Failures.fromRoot(
                            comm,
                            () -> new RankMessage.Out().putString(nextWhole()).toArray()))
                    .getString();
            if (name.isEmpty()) {
                return Optional.empty();
            }
            SeriesFile file = series.named(name);
            String[] mine = damageOf(series, file, settings, comm.rank(), comm.size()).stream()
                    .limit(1)
                    .toArray(String[]::new);
            Optional<String> damage = comm.allGather(DataType.STRING, mine).stream()
                    .flatMap(Arrays::stream)
                    .findFirst();
            if (damage.isEmpty()) {
                return Optional.of(SeriesFormat.ofOne(series, file, notices, settings, comm));
            }
            sawDamage = true;
            notices.add("passing over a file: " + damage.get());
        }
    }

    /** Returns the name of the next file whose metadata is whole, or an empty one. */
    private String nextWhole() {
        while (!left.isEmpty()) {
            try (ExaminedFile found = ExaminedFile.of(left.remove(left.size() - 1), series.formats(), settings)) {
                if (found.state() == State.WHOLE || found.state() == State.SEVERAL_STEPS) {
                    return found.requireWhole().file().name();
                }
                sawDamage |= found.state() == State.DAMAGED;
                notices.add("passing over a file: " + found.problem());
            }
        }
        if (sawDamage) {
            throw new DamagedException("no file is whole; " + String.join("; ", notices));
        }
        notices.forEach(notice -> Failures.warn(series.pattern() + ": " + notice));
        return "";
    }

    /** Reads one of several shares of a file, and returns the damage in it. */
    static List<String> damageOf(Series series, SeriesFile file, Settings settings, int share, int shares) {
        try (ExaminedFile found = ExaminedFile.of(file, series.formats(), settings)) {
            if (found.state() != State.WHOLE) {
                return List.of(found.problem());
            }
            return Verifier.damageOfShare(found.format(), file.published(), found.source(), settings, share, shares)
                    .stream()
                    .map(line -> file.name() + " is damaged: " + line)
                    .toList();
        }
    }
}
