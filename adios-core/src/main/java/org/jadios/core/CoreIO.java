package org.jadios.core;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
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
import org.jadios.core.config.IoConfig;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.Staging;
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
import org.jadios.core.write.Definitions;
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

    /** Null until the first writer, so that a reader does not load its classes. */
    private @Nullable WriterOpener writers;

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
        if (writers != null && Spelling.normalize(key).equals("appendaftersteps")) {
            writers.forgetCutBacks();
        }
    }

    @Override
    public void addOperation(String variable, String operator, Map<String, String> parameters) {
        config.addOperation(variable, operator, parameters);
        if (writers != null && writers.hasOpenWriter() && ranks.rank() == 0) {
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
            writers = writers != null ? writers : new WriterOpener(config, definitions);
            return writers.open(comm, dataset, mode, keptSteps);
        } catch (RuntimeException | Error e) {
            throw failedOpen(action, dataset, comm, e);
        }
    }

    /** Returns the series that a path names, or null. A name without a percent sign loads none of their classes. */
    static @Nullable Series seriesAt(StoragePath path) {
        return path.name().indexOf('%') < 0 ? null : Series.at(path, Formats.all());
    }

    /** Ranks that named different datasets would use one's metadata with another's data. */
    static void checkSame(Communicator comm, String mine) {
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
            throw failed(action, dataset, ranks, e);
        }
    }

    /** Tells the other ranks that an open has failed here, and returns the exception to throw. */
    static RuntimeException failedOpen(String action, StoragePath dataset, Communicator comm, Throwable failure) {
        comm.abandon(failure);
        comm.close();
        if (failure instanceof Error error) {
            throw error;
        }
        return failed(action, dataset, comm, (RuntimeException) failure);
    }

    private static RuntimeException failed(
            String action, StoragePath dataset, Communicator ranks, RuntimeException failure) {
        return Failures.within("Cannot " + action + dataset + Failures.onRank(ranks), failure);
    }

    static String fromRoot(Communicator comm, Supplier<String> text) {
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
            throw failed(action, dataset, ranks, e);
        }
    }
}
