package org.jadios.core;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jadios.AdiosIO;
import org.jadios.Attribute;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.DraftEngine;
import org.jadios.Kind;
import org.jadios.PieceCursor;
import org.jadios.Progress;
import org.jadios.QueryPart;
import org.jadios.ReadEngine;
import org.jadios.Repair;
import org.jadios.Shape;
import org.jadios.StreamEngine;
import org.jadios.UsageException;
import org.jadios.Value;
import org.jadios.Variable;
import org.jadios.Verification;
import org.jadios.WriteEngine;
import org.jadios.codec.Encoder;
import org.jadios.core.config.IoConfig;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Advice;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.Staging;
import org.jadios.core.publish.DatasetView;
import org.jadios.core.read.CoreReader;
import org.jadios.core.read.CoreStream;
import org.jadios.core.read.PartReader;
import org.jadios.core.read.ReadPreloader;
import org.jadios.core.read.StagingStream;
import org.jadios.core.read.Verifier;
import org.jadios.core.series.NewestFile;
import org.jadios.core.series.Series;
import org.jadios.core.series.SeriesChecks;
import org.jadios.core.series.SeriesFormat;
import org.jadios.core.series.SeriesWriter;
import org.jadios.core.write.CoreWriter;
import org.jadios.core.write.Definitions;
import org.jadios.core.write.WritePreloader;
import org.jadios.core.write.WriterOpening;
import org.jadios.core.write.WriterOpening.Mode;
import org.jadios.parameter.Spelling;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link AdiosIO}: it keeps the settings and definitions, and opens writers and readers with them. */
final class CoreIO implements AdiosIO {
    private final String name;
    private final Communicator ranks;
    private final IoConfig config;
    private final Definitions definitions;
    private final List<CoreWriter> writers = new ArrayList<>();

    /** For each dataset, the append that applied {@code AppendAfterSteps} since it was last set. */
    private final Map<StoragePath, CoreWriter> cutBacks = new HashMap<>();

    CoreIO(String name, Communicator ranks, IoConfig config) {
        this.name = name;
        this.ranks = ranks;
        this.config = config;
        definitions = new Definitions(name);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void setEngine(String engine) {
        config.setEngine(engine);
    }

    @Override
    public void setParameter(String key, String value) {
        config.setParameter(key, value);
        if (Spelling.normalize(key).equals("appendaftersteps")) {
            cutBacks.clear();
        }
    }

    @Override
    public void addOperation(String variable, String operator, Map<String, String> parameters) {
        config.addOperation(variable, operator, parameters);
        forgetClosedWriters();
        if (!writers.isEmpty() && ranks.rank() == 0) {
            Failures.warn(
                    "IO '%s': the operation on %s has no effect on the writer that is open. Add it before the open"
                            .formatted(name, Spelling.quote(variable)));
        }
    }

    @Override
    public <A> Variable<A> defineVariable(String name, DataType<A, ?> type, Shape shape) {
        return definitions.defineArray(name, type, shape);
    }

    @Override
    public <V> Value<V> defineValue(String name, DataType<?, V> type) {
        return definitions.defineValue(name, type, Kind.GLOBAL_VALUE);
    }

    @Override
    public <V> Value<V> defineLocalValue(String name, DataType<?, V> type) {
        return definitions.defineValue(name, type, Kind.LOCAL_VALUE);
    }

    @Override
    public <A> Variable<A> variable(String name, DataType<A, ?> type) {
        return definitions.array(name, type);
    }

    @Override
    public <V> Value<V> value(String name, DataType<?, V> type) {
        return definitions.value(name, type);
    }

    @Override
    public void defineAttribute(Attribute attribute) {
        definitions.define(attribute);
    }

    @Override
    public boolean removeVariable(String name) {
        return definitions.removeVariable(name);
    }

    @Override
    public boolean removeAttribute(String name) {
        return definitions.removeAttribute(name);
    }

    @Override
    public WriteEngine openWriter(Path dataset) {
        return openWriter(StoragePath.of(dataset), Mode.REPLACE, OptionalLong.empty());
    }

    @Override
    public DraftEngine openDraft(Path dataset) {
        return (DraftEngine) openWriter(StoragePath.of(dataset), Mode.DRAFT, OptionalLong.empty());
    }

    @Override
    public WriteEngine openAppender(Path dataset) {
        return openWriter(StoragePath.of(dataset), Mode.APPEND, OptionalLong.empty());
    }

    @Override
    public WriteEngine openAppender(Path dataset, long keptSteps) {
        return openWriter(StoragePath.of(dataset), Mode.APPEND, OptionalLong.of(keptSteps));
    }

    private WriteEngine openWriter(StoragePath dataset, Mode mode, OptionalLong keptSteps) {
        String action = mode == Mode.APPEND ? "append to " : "write ";
        Communicator comm = duplicateRanks(action, dataset);
        try {
            return openWriter(comm, dataset, mode, keptSteps);
        } catch (RuntimeException | Error e) {
            throw failedOpen(action, dataset, comm, e);
        }
    }

    private WriteEngine openWriter(Communicator comm, StoragePath dataset, Mode mode, OptionalLong keptSteps) {
        boolean append = mode == Mode.APPEND;
        long needed = keptSteps.orElse(0);
        if (needed < 0) {
            throw new UsageException("it cannot keep " + needed + " steps");
        }
        Settings given = config.settings();
        boolean byParameter = append && keptSteps.isEmpty() && given.dropsSteps();
        boolean cutsBack = byParameter && !wasCutBack(dataset);
        Settings settings = cutsBack ? given : given.keeping(keptSteps.orElse(-1));
        var operations = config.operations();
        if (comm.size() > 1) {
            String how = !append
                    ? (mode == Mode.DRAFT ? " as a draft" : "")
                    : keptSteps.isPresent() ? " to append after " + needed + " steps" : " to append";
            checkSame(comm, "opens " + dataset + how + " with " + layoutOf(settings));
        }
        HostCaches.refresh(comm, dataset);
        Series series = seriesAt(dataset);
        if (series != null && Formats.staging(config.engine()) == null) {
            if (byParameter) {
                throw new UsageException(
                        "AppendAfterSteps does not apply to a series: give openAppender the number of files to keep");
            }
            return SeriesWriter.open(
                    series, settings, mode, keptSteps, comm, new FileOpener(comm, settings, operations));
        }
        Format format = formatToWrite(comm, dataset, config.engine(), append, needed, operations);
        CoreWriter writer = CoreWriter.open(
                new WriterOpening(format, dataset, mode, needed, settings, definitions, operations, null, new Advice()),
                comm);
        forgetClosedWriters();
        writers.add(writer);
        if (cutsBack) {
            cutBacks.put(dataset.realPath(), writer);
        }
        return writer;
    }

    /** Returns the series that a path names, or null. A name without a percent sign loads none of their classes. */
    private static @Nullable Series seriesAt(StoragePath path) {
        return path.name().indexOf('%') < 0 ? null : Series.at(path, Formats.all());
    }

    /** Opens the files of a series, with the settings that the IO had when the series was opened. */
    private final class FileOpener implements BiFunction<StoragePath, UnaryOperator<String>, DraftEngine> {
        private final Communicator writers;
        private final Settings settings;
        private final Map<String, Encoder> operations;
        private final Optional<String> engine = config.engine();
        private final Advice advice = new Advice();

        FileOpener(Communicator writers, Settings settings, Map<String, Encoder> operations) {
            this.writers = writers;
            this.settings = settings;
            this.operations = Map.copyOf(operations);
        }

        @Override
        public DraftEngine apply(StoragePath file, UnaryOperator<String> storedNames) {
            Communicator comm = writers.duplicate();
            try {
                Format format = formatToWrite(comm, file, engine, false, 0, operations);
                return CoreWriter.open(
                        new WriterOpening(
                                format, file, Mode.DRAFT, 0, settings, definitions, operations, storedNames, advice),
                        comm);
            } catch (RuntimeException | Error e) {
                throw failedOpen("write ", file, comm, e);
            }
        }
    }

    /** Has rank 0 choose the format, and lets the encoders get ready for it. Collective. */
    private static Format formatToWrite(
            Communicator comm,
            StoragePath dataset,
            Optional<String> engine,
            boolean append,
            long neededSteps,
            Map<String, Encoder> operations) {
        Format format = comm.size() == 1
                ? formatToWrite(dataset, engine, append, neededSteps)
                : Formats.named(fromRoot(
                        comm,
                        () -> formatToWrite(dataset, engine, append, neededSteps)
                                .name()));
        WritePreloader.prepareStep(format);
        for (Encoder encoder : operations.values()) {
            format.prepare(encoder);
        }
        return format;
    }

    private static Format formatToWrite(
            StoragePath dataset, Optional<String> engine, boolean append, long neededSteps) {
        Format staging = Formats.staging(engine);
        if (staging != null) {
            return staging;
        }
        StoragePath seen = dataset.storage().isObjectStore() ? dataset.cached() : dataset;
        DatasetView.prefetchForWriter(seen, Formats.all());
        StoragePath present = DatasetView.published(seen).path(seen);
        if (neededSteps > 0) {
            Formats.of(present);
        }
        return Formats.toWrite(present, engine, append);
    }

    private void forgetClosedWriters() {
        for (int i = writers.size() - 1; i >= 0; i--) {
            if (writers.get(i).isClosed()) {
                writers.remove(i);
            }
        }
    }

    /** A loop that opens, appends and closes would otherwise drop its own steps in every turn. */
    private boolean wasCutBack(StoragePath dataset) {
        CoreWriter earlier = cutBacks.get(dataset.realPath());
        return earlier != null && !earlier.leftOldDataset();
    }

    /** Returns the settings on which the ranks of a writer must agree, or they would wait for each other in vain. */
    private String layoutOf(Settings settings) {
        return "aggregators %s, subfiles %s, stripe %s, strategy %s, async %s, durability %s, checksums %s, min/max %s"
                .formatted(
                        settings.aggregators(ranks.size()),
                        settings.subfiles(),
                        settings.stripeSize(),
                        settings.strategy(),
                        settings.asyncWrite(),
                        settings.durability(),
                        settings.checksums(),
                        settings.minMax());
    }

    /** Ranks that named different datasets would use one's metadata with another's data. */
    private static void checkSame(Communicator comm, String mine) {
        if (comm.size() == 1) {
            return;
        }

        String first = fromRoot(comm, () -> mine);
        if (!first.equals(mine)) {
            throw new UsageException(("rank %s %s, but rank 0 %s. An open is collective; for one that a rank makes"
                            + " alone, use Adios.create() without a communicator")
                    .formatted(comm.rank(), mine, first));
        }
        comm.barrier();
    }

    @Override
    public ReadEngine openReader(Path path) {
        ReadPreloader.prepareOpen();
        StoragePath dataset = StoragePath.of(path).cached();
        Communicator comm = duplicateRanks("read ", dataset);
        try {
            Settings settings = readSettings();
            Format staging = Formats.staging(config.engine());
            if (staging != null) {
                throw Staging.noFiles(staging.name());
            }
            checkSame(comm, "reads " + dataset);
            HostCaches.refresh(comm, dataset);
            Series series = seriesAt(dataset);
            if (series != null) {
                return CoreReader.open(SeriesFormat.toRead(series, settings, comm), path, dataset, settings, comm);
            }
            FoundDataset found = FoundDataset.published(comm, dataset);
            return CoreReader.open(found.format(), path, found.pathOf(dataset), settings, comm);
        } catch (RuntimeException | Error e) {
            throw failedOpen("read ", dataset, comm, e);
        }
    }

    @Override
    public Optional<ReadEngine> openNewest(Path pattern) {
        StoragePath dataset = StoragePath.of(pattern).cached();
        Communicator comm = duplicateRanks("restart from ", dataset);
        try {
            Settings settings = readSettings();
            checkSame(comm, "restarts from " + dataset);
            HostCaches.refresh(comm, dataset);
            Series series = seriesAt(dataset);
            if (series == null) {
                throw new UsageException("it is not the pattern of a series, such as checkpoint_%T.bp");
            }
            Optional<Format> newest = NewestFile.find(series, settings, comm);
            if (newest.isEmpty()) {
                comm.close();
                return Optional.empty();
            }
            return Optional.of(CoreReader.open(newest.get(), pattern, dataset, settings, comm));
        } catch (RuntimeException | Error e) {
            throw failedOpen("restart from ", dataset, comm, e);
        }
    }

    @Override
    public StreamEngine openStream(Path path) {
        StoragePath dataset = StoragePath.of(path).cached();
        Communicator comm = duplicateRanks("follow ", dataset);
        try {
            Settings settings = readSettings();
            Format staging = Formats.staging(config.engine());
            checkSame(comm, "follows " + dataset + (staging == null ? "" : " with " + staging.name()));
            if (staging != null) {
                return StagingStream.attach(
                        staging.name(), Objects.requireNonNull(staging.staging()), path, dataset, settings, comm);
            }
            HostCaches.refresh(comm, dataset);
            Series series = seriesAt(dataset);
            if (series != null) {
                return CoreStream.follow(SeriesFormat.toFollow(series, settings, comm), path, dataset, settings, comm);
            }
            FoundDataset found = FoundDataset.onRoot(comm, () -> FoundDataset.newestRun(dataset, settings));
            return CoreStream.follow(found.format(), path, found.pathOf(dataset), settings, comm);
        } catch (RuntimeException | Error e) {
            throw failedOpen("follow ", dataset, comm, e);
        }
    }

    /** The content tells the format, but an IO that asks for an engine we lack, such as DataMan, means no file. */
    private Settings readSettings() {
        config.checkEngine();
        return config.settings();
    }

    /** Gives the engine a communicator of its own, through which one rank's failure to open reaches all. */
    private Communicator duplicateRanks(String action, StoragePath dataset) {
        try {
            return ranks.duplicate();
        } catch (RuntimeException e) {
            throw failed(action, dataset, e);
        }
    }

    /** Tells the other ranks that an open has failed here, and returns the exception to throw. */
    private RuntimeException failedOpen(String action, StoragePath dataset, Communicator comm, Throwable failure) {
        comm.abandon(failure);
        comm.close();
        if (failure instanceof Error error) {
            throw error;
        }
        return failed(action, dataset, (RuntimeException) failure);
    }

    private RuntimeException failed(String action, StoragePath dataset, RuntimeException failure) {
        return Failures.within("Cannot " + action + dataset + Failures.onRank(ranks), failure);
    }

    private static String fromRoot(Communicator comm, Supplier<String> text) {
        byte[] bytes = Failures.fromRoot(comm, () -> text.get().getBytes(StandardCharsets.UTF_8));
        return new String(bytes, StandardCharsets.UTF_8);
    }

    @Override
    public PieceCursor openParts(Path path, List<QueryPart> parts) {
        StoragePath dataset = StoragePath.of(path).cached();
        return attempt("read a part of ", dataset, () -> {
            Settings settings = config.settings();
            Series series = seriesAt(dataset);
            if (series != null) {
                return PartReader.open(parts, new SeriesFormat(series, settings), path, dataset, settings, true);
            }
            FoundDataset found = FoundDataset.published(dataset);
            return PartReader.open(parts, found.format(), path, found.pathOf(dataset), settings, false);
        });
    }

    @Override
    public Verification verify(Path path, Progress progress) {
        StoragePath dataset = StoragePath.of(path).cached();
        return attempt("verify ", dataset, () -> {
            Series series = seriesAt(dataset);
            if (series != null) {
                return SeriesChecks.verify(series, config.settings(), progress);
            }
            FoundDataset found = FoundDataset.published(dataset);
            return Verifier.verify(found.format(), found.pathOf(dataset), config.settings(), progress);
        });
    }

    @Override
    public Repair planRepair(Path path) {
        StoragePath dataset = StoragePath.of(path);
        return attempt("repair ", dataset, () -> {
            Series series = seriesAt(dataset);
            return series == null ? GuardedRepair.of(dataset) : SeriesChecks.planRepair(series, GuardedRepair::of);
        });
    }

    private <T> T attempt(String action, StoragePath dataset, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw failed(action, dataset, e);
        }
    }
}
