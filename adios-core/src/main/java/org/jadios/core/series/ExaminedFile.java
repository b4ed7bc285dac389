package org.jadios.core.series;

import java.util.List;
import java.util.Objects;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jspecify.annotations.Nullable;

/** What the metadata of one file of a series says about it. If the file is whole, that metadata stays open until the close. */
final class ExaminedFile implements AutoCloseable {
    enum State {
        /** It holds one finished step. */
        WHOLE,
        /** Nothing is under the name any more. */
        GONE,
        /** Its writer has not finished the step, or has died before. */
        UNFINISHED,
        DAMAGED,
        SEVERAL_STEPS
    }

    private final SeriesFile file;
    private final State state;
    private final String problem;
    private final @Nullable Content content;

    private record Content(Format format, MetadataSource source, StoredStep step) {}

    private ExaminedFile(SeriesFile file, State state, String problem, @Nullable Content content) {
        this.file = file;
        this.state = state;
        this.problem = problem;
        this.content = content;
    }

    /** Opens the file. A failure that says nothing about its content, such as a lack of permission, is thrown. */
    static ExaminedFile of(SeriesFile file, List<Format> formats, Settings settings) {
        Format format = file.format(formats);
        if (format == null && file.isBlank(formats)) {
            return unusable(file, State.UNFINISHED, "has no finished step");
        }
        format = format == null ? file.formatAnew(formats) : format;
        if (format == null) {
            return unusable(
                    file,
                    State.DAMAGED,
                    "is not a dataset in a format on the class path, which has "
                            + formats.stream().map(Format::name).toList());
        }
        MetadataSource source;
        try {
            source = format.openMetadata(file.published(), settings);
        } catch (DamagedException | NotFoundException e) {
            return unusable(file, State.DAMAGED, "is damaged: " + e.getMessage());
        }
        List<String> damage = source.summary().damage();
        long steps = source.stepCount();
        if (steps == 1 && (damage.isEmpty() || settings.salvage())) {
            try {
                return new ExaminedFile(file, State.WHOLE, "", new Content(format, source, source.step(0)));
            } catch (DamagedException e) {
                damage = List.of(Failures.describe(e));
            } catch (RuntimeException e) {
                source.close();
                throw e;
            }
        }
        source.close();
        if (steps > 1) {
            return unusable(
                    file,
                    State.SEVERAL_STEPS,
                    "holds " + steps + " steps, and a file of a series holds one: open it by its own name");
        }
        return damage.isEmpty()
                ? unusable(file, State.UNFINISHED, "has no finished step")
                : unusable(file, State.DAMAGED, "is damaged: " + String.join("; ", damage));
    }

    /** Returns the state alone. */
    static State stateOf(SeriesFile file, List<Format> formats, Settings settings) {
        try (ExaminedFile found = of(file, formats, settings)) {
            return found.state;
        }
    }

    private static ExaminedFile unusable(SeriesFile file, State state, String problem) {
        return file.path().exists()
                ? new ExaminedFile(file, state, file.name() + " " + problem, null)
                : new ExaminedFile(file, State.GONE, file.name() + " has been removed", null);
    }

    SeriesFile file() {
        return file;
    }

    State state() {
        return state;
    }

    /** Returns a sentence on why the file is not whole. */
    String problem() {
        return problem;
    }

    /** Returns this, or fails unless the file is whole. */
    ExaminedFile requireWhole() {
        return switch (state) {
            case WHOLE -> this;
            case GONE -> throw new NotFoundException(problem + " since the series was opened");
            case UNFINISHED, DAMAGED -> throw new DamagedException(problem);
            case SEVERAL_STEPS -> throw new UnsupportedException(problem);
        };
    }

    Format format() {
        return Objects.requireNonNull(content).format;
    }

    MetadataSource source() {
        return Objects.requireNonNull(content).source;
    }

    StoredStep step() {
        return Objects.requireNonNull(content).step;
    }

    @Override
    public void close() {
        if (content != null) {
            content.source.close();
        }
    }
}
