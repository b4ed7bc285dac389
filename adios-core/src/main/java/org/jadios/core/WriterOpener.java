package org.jadios.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jadios.Communicator;
import org.jadios.DraftEngine;
import org.jadios.UsageException;
import org.jadios.WriteEngine;
import org.jadios.codec.Encoder;
import org.jadios.core.config.IoConfig;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Advice;
import org.jadios.core.engine.Format;
import org.jadios.core.publish.DatasetView;
import org.jadios.core.series.Series;
import org.jadios.core.series.SeriesWriter;
import org.jadios.core.write.CoreWriter;
import org.jadios.core.write.Definitions;
import org.jadios.core.write.WritePreloader;
import org.jadios.core.write.WriterOpening;
import org.jadios.core.write.WriterOpening.Mode;
import org.jadios.storage.StoragePath;

/** Opens the writers of one IO: it chooses their format, checks that the ranks agree, and remembers which are open. */
final class WriterOpener {
    private final IoConfig config;
    private final Definitions definitions;
    private final List<CoreWriter> writers = new ArrayList<>();

    /** For each dataset, the append that applied {@code AppendAfterSteps} since it was last set. */
    private final Map<StoragePath, CoreWriter> cutBacks = new HashMap<>();

    WriterOpener(IoConfig config, Definitions definitions) {
        this.config = config;
        this.definitions = definitions;
    }

    /** Lets {@code AppendAfterSteps} apply to each dataset once more. */
    void forgetCutBacks() {
        cutBacks.clear();
    }

    boolean hasOpenWriter() {
        forgetClosedWriters();
        return !writers.isEmpty();
    }

    /** Collective, on a communicator that the writer then owns. The caller announces a failure. */
    WriteEngine open(Communicator comm, StoragePath dataset, Mode mode, OptionalLong keptSteps) {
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
            CoreIO.checkSame(comm, "opens " + dataset + how + " with " + layoutOf(settings, comm.size()));
        }
        HostCaches.refresh(comm, dataset);
        Series series = CoreIO.seriesAt(dataset);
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
                throw CoreIO.failedOpen("write ", file, comm, e);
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
                : Formats.named(CoreIO.fromRoot(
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
    private static String layoutOf(Settings settings, int ranks) {
        return "aggregators %s, subfiles %s, stripe %s, strategy %s, async %s, durability %s, checksums %s, min/max %s"
                .formatted(
                        settings.aggregators(ranks),
                        settings.subfiles(),
                        settings.stripeSize(),
                        settings.strategy(),
                        settings.asyncWrite(),
                        settings.durability(),
                        settings.checksums(),
                        settings.minMax());
    }
}
