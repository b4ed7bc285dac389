package org.jadios.core.series;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.read.PollDeadline;
import org.jadios.core.series.ExaminedFile.State;
import org.jadios.storage.StoragePath;
import org.jadios.storage.WriterWatch;

/**
 * Presents a series to one reader as a dataset of one format, so that all of the core's reading works on it unchanged. Only rank
 * 0 lists the folder, and it tells the others which files are the steps.
 */
public final class SeriesFormat implements Format {
    private final Series series;
    private final Settings settings;
    private final FileIdentities identities = new FileIdentities();
    private final SeriesMetadata metadata;
    private String name;

    /** How many of the files all ranks know. */
    private int shared;

    /** Starts with no steps, which is enough to read the data of variables that another reader has described. */
    public SeriesFormat(Series series, Settings settings) {
        this.series = series;
        this.settings = settings;
        metadata = new SeriesMetadata(series, settings, identities);
        String fileName = series.pattern().name().toLowerCase(Locale.ROOT);
        name = series.formats().stream()
                .filter(format -> format.fileEndings().stream().anyMatch(fileName::endsWith))
                .findFirst()
                .map(Format::name)
                .orElse("BP5");
    }

    /** Returns the files that are finished now. Collective. */
    public static Format toRead(Series series, Settings settings, Communicator comm) {
        return agreed(series, settings, comm, SeriesFormat::takeFinishedFiles);
    }

    /** Returns a series that gains its files one by one. Waits up to {@code OpenTimeoutSecs} for it to begin. Collective. */
    public static Format toFollow(Series series, Settings settings, Communicator comm) {
        return agreed(series, settings, comm, SeriesFormat::awaitStart);
    }

    /** Returns a series of one whole file. Collective. */
    static Format ofOne(Series series, SeriesFile file, List<String> notices, Settings settings, Communicator comm) {
        return agreed(series, settings, comm, format -> {
            format.describeByFirstWhole(List.of(file));
            format.metadata.files().add(file);
            format.metadata.describe(false, notices);
        });
    }

    private static Format agreed(Series series, Settings settings, Communicator comm, Consumer<SeriesFormat> onRoot) {
        SeriesFormat format = new SeriesFormat(series, settings);
        format.name = new RankMessage.In(Failures.fromRoot(comm, () -> {
                    onRoot.accept(format);
                    return new RankMessage.Out().putString(format.name).toArray();
                }))
                .getString();
        format.shareSteps(comm);
        return format;
    }

    private void takeFinishedFiles() {
        List<String> notices = new ArrayList<>();
        boolean unclosed = series.lockFile().exists();
        List<SeriesFile> files = new ArrayList<>(series.list(notices::add));
        if (files.isEmpty() && !hasWriter()) {
            throw nothingFits("", notices);
        }
        // A writer of ours shows a file only once it is whole, so what it has left damaged was not caught half written.
        boolean mayBeHalfWritten = !series.wasClosedAfter(files) && !new WriterWatch(series.lockFile()).hasDied();
        while (!files.isEmpty()) {
            try (ExaminedFile last = ExaminedFile.of(files.get(files.size() - 1), series.formats(), settings)) {
                if (last.state() == State.WHOLE) {
                    describeBy(last);
                    break;
                } else if (last.state() == State.DAMAGED && mayBeHalfWritten) {
                    notices.add("the last file is left out, as it may be half written: " + last.problem());
                } else if (last.state() == State.UNFINISHED
                        || last.state() == State.GONE
                        || (last.state() == State.DAMAGED && settings.salvage())) {
                    notices.add(last.problem() + ", and is left out");
                } else if (last.state() == State.DAMAGED) {
                    throw new DamagedException(last.problem() + ". To read what is left, " + Settings.HOW_TO_SALVAGE);
                } else {
                    last.requireWhole();
                }
            }
            files.remove(files.size() - 1);
            mayBeHalfWritten = false;
        }
        metadata.files().addAll(files);
        metadata.describe(unclosed, notices);
    }

    private void awaitStart() {
        PollDeadline deadline =
                new PollDeadline(settings.openTimeout(), settings.pollInterval().orElse(null), System.nanoTime());
        while (true) {
            series.pattern().expire();
            List<String> notices = new ArrayList<>();
            Optional<List<SeriesFile>> listed = series.listUnlessMoving(notices::add);
            List<SeriesFile> files = listed.orElse(List.of());
            if (listed.isEmpty() || !files.isEmpty() || hasWriter()) {
                notices.forEach(notice -> Failures.warn(series.pattern() + ": " + notice));
                describeByFirstWhole(files);
                metadata.describe(!series.wasClosedAfter(files), List.of());
                metadata.followWith(new SeriesFollower(series, settings));
                return;
            }
            if (!deadline.pause()) {
                throw nothingFits(
                        " within OpenTimeoutSecs = " + settings.openTimeout().toMillis() / 1000.0, notices);
            }
        }
    }

    /** Returns whether the series has or had a writer, and so exists even without files. */
    private boolean hasWriter() {
        return series.lockFile().exists() || series.wasClosedAfter(List.of());
    }

    private NotFoundException nothingFits(String when, List<String> notices) {
        return new NotFoundException("no file in " + series.folder() + " fits the pattern" + when
                + (notices.isEmpty() ? "" : ": " + notices.get(0)));
    }

    private void describeByFirstWhole(List<SeriesFile> files) {
        for (SeriesFile file : files) {
            try (ExaminedFile examined = ExaminedFile.of(file, series.formats(), settings)) {
                if (examined.state() == State.WHOLE) {
                    describeBy(examined);
                    return;
                }
            }
        }
    }

    private void describeBy(ExaminedFile file) {
        name = file.format().name();
        metadata.describeBy(file);
    }

    @Override
    public void shareSteps(Communicator comm) {
        if (comm.size() == 1) {
            return;
        }
        List<SeriesFile> files = metadata.files();
        byte[] message = Failures.fromRoot(
                comm,
                () -> new RankMessage.Out()
                        .putStrings(files.subList(shared, files.size()).stream()
                                .map(SeriesFile::name)
                                .toList())
                        .toArray());
        if (comm.rank() != 0) {
            new RankMessage.In(message).getStrings().forEach(file -> files.add(series.named(file)));
        }
        shared = files.size();
    }

    /** Returns the format of the series' files. */
    @Override
    public String name() {
        return name;
    }

    @Override
    public MetadataSource openMetadata(StoragePath pattern, Settings given) {
        return metadata;
    }

    @Override
    public DataSource openData(StoragePath pattern, Settings given) {
        return new SeriesData(series, settings, identities);
    }
}
