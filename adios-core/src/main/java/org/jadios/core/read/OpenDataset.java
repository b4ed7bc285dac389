package org.jadios.core.read;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.DatasetInfo;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.Subscription;
import org.jadios.storage.Host;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * All that one rank holds open to read a dataset: its metadata, its data files, worker threads and a communicator.
 * Closing this closes them.
 *
 * @param late null unless this is a stream
 */
record OpenDataset(
        DatasetInfo info,
        Communicator comm,
        Catalog catalog,
        CatalogLookup lookup,
        ChunkCache chunks,
        Workers workers,
        Storage.Costs costs,
        @Nullable LateWrites late)
        implements AutoCloseable {

    private record Info(
            Path path,
            String format,
            String formatVersion,
            String layout,
            String producer,
            boolean columnMajor,
            boolean flattened,
            boolean unclosed,
            List<String> notices)
            implements DatasetInfo {}

    private record MetadataOpener(Format format, StoragePath dataset, Settings settings)
            implements Supplier<MetadataSource> {
        @Override
        public MetadataSource get() {
            MetadataSource stored = format.openMetadata(dataset, settings);
            boolean flatten = stored.summary().flattened() && !settings.ignoreFlatten();
            return flatten || settings.selectedSteps().isPresent()
                    ? new SelectedSteps(stored, settings, flatten)
                    : stored;
        }
    }

    /** Has rank 0 open the metadata and tell the others what it found. Collective. */
    static OpenDataset open(
            Format format,
            Path path,
            StoragePath dataset,
            Settings settings,
            Communicator comm,
            @Nullable LateWrites late) {
        boolean stream = late != null;
        Workers workers;
        Duration cacheDelay = Duration.ZERO;
        try (Communicator node = comm.splitByNode()) {
            workers = Workers.of(settings.threads(), node.size());
            if (node.size() < comm.size()) {
                forgetCachedName(format, dataset, node);
                cacheDelay = Host.of(dataset).cacheDelay();
            }
        }
        DataSource data = format.openData(dataset, settings);
        Catalog catalog = new Catalog(
                dataset, new MetadataOpener(format, dataset, settings), data, settings.salvage(), cacheDelay);
        try {
            Info info;
            if (comm.size() == 1) {
                info = describe(catalog.source(), format, path, settings, stream);
                catalog.advance(knownSteps(catalog.source(), stream), null);
            } else {
                info = describeOnRoot(catalog, format, path, settings, comm, stream);
            }
            return new OpenDataset(
                    info,
                    comm,
                    catalog,
                    new CatalogLookup(dataset, comm, catalog, stream),
                    new ChunkCache(data, late),
                    workers,
                    Objects.requireNonNullElse(data.costs(), dataset.storage().costs()),
                    late);
        } catch (RuntimeException | Error e) {
            try (data) {
                catalog.close();
            }
            throw e;
        }
    }

    /** Takes over a staging engine's subscription, of which every rank knows the summary. Collective. */
    static OpenDataset of(
            Subscription subscription,
            String engine,
            Path path,
            StoragePath name,
            Settings settings,
            Communicator comm) {
        Workers workers;
        try (Communicator node = comm.splitByNode()) {
            workers = Workers.of(settings.threads(), node.size());
        }
        DataSource data = subscription.data();
        Catalog catalog = new Catalog(name, () -> subscription, data, false, Duration.ZERO);
        MetadataSource.Summary summary = subscription.summary();
        Info info = new Info(
                path,
                engine,
                summary.formatVersion(),
                "",
                summary.producer(),
                summary.columnMajor(),
                false,
                summary.unclosed(),
                List.of());
        return new OpenDataset(
                info,
                comm,
                catalog,
                new CatalogLookup(name, comm, catalog, true),
                new ChunkCache(data),
                workers,
                Objects.requireNonNullElse(data.costs(), name.storage().costs()),
                null);
    }

    /** Takes over metadata and data that are open already, on this rank alone. */
    static OpenDataset of(
            MetadataSource metadata,
            DataSource data,
            String format,
            Path path,
            StoragePath dataset,
            Settings settings) {
        Communicator comm = Communicator.self();
        Catalog catalog = new Catalog(dataset, () -> metadata, data, false, Duration.ZERO);
        catalog.advance(metadata.stepCount(), null);
        return new OpenDataset(
                new Info(path, format, "", "", "", false, false, false, List.of()),
                comm,
                catalog,
                new CatalogLookup(dataset, comm, catalog, false),
                new ChunkCache(data),
                Workers.of(settings.threads(), 1),
                Objects.requireNonNullElse(data.costs(), dataset.storage().costs()),
                null);
    }

    /**
     * Has one rank of a node open the dataset's main file. Until then, a network file system can answer questions about that
     * name from what the node has cached of a dataset that was overwritten since.
     */
    private static void forgetCachedName(Format format, StoragePath dataset, Communicator node) {
        if (node.rank() == 0) {
            boolean unused = format.recognizes(dataset);
        }
        node.barrier();
    }

    /** Has rank 0 describe the dataset, and tell every rank's catalog of its steps. Collective. */
    private static Info describeOnRoot(
            Catalog catalog, Format format, Path path, Settings settings, Communicator comm, boolean stream) {
        RankMessage.In found = new RankMessage.In(Failures.fromRoot(comm, () -> {
            MetadataSource source = catalog.source();
            Info info = describe(source, format, path, settings, stream);
            long steps = knownSteps(source, stream);
            RankMessage.Out out = new RankMessage.Out().putLong(steps);
            if (steps > 0) {
                out.putLong(source.fingerprint(steps - 1));
            }
            out.putString(info.formatVersion).putString(info.layout).putString(info.producer);
            out.putBoolean(info.columnMajor).putBoolean(info.flattened).putBoolean(info.unclosed);
            return out.putStrings(info.notices).toArray();
        }));
        long steps = found.getLong();
        catalog.advance(steps, steps > 0 ? new Catalog.StepFingerprint(steps - 1, found.getLong()) : null);
        return new Info(
                path,
                format.name(),
                found.getString(),
                found.getString(),
                found.getString(),
                found.getBoolean(),
                found.getBoolean(),
                found.getBoolean(),
                found.getStrings());
    }

    /** A stream learns of its steps one by one. */
    private static long knownSteps(MetadataSource source, boolean stream) {
        return stream ? 0 : source.stepCount();
    }

    private static Info describe(MetadataSource source, Format format, Path path, Settings settings, boolean stream) {
        // A format that cannot be read while its writer runs fails here, at the open.
        boolean running = stream && source.refresh() == MetadataSource.Writer.RUNNING;
        MetadataSource.Summary summary = source.summary();
        // What a running writer's dataset lacks may still arrive. If it is damaged, the stream fails on reaching it.
        if (!summary.damage().isEmpty() && !settings.salvage() && !(running && summary.unclosed())) {
            throw new DamagedException(
                    String.join("; ", summary.damage()) + ". To read what is left, " + Settings.HOW_TO_SALVAGE);
        }
        Set<String> notices = new LinkedHashSet<>(summary.damage());
        notices.addAll(source.harmlessDamage());
        if (!stream) {
            // A stream expects a running writer and an unfinished step, so it gets no notices about them.
            notices.addAll(summary.notices());
        }
        return new Info(
                path,
                format.name(),
                summary.formatVersion(),
                source.layout(),
                summary.producer(),
                summary.columnMajor(),
                summary.flattened(),
                summary.unclosed(),
                List.copyOf(notices));
    }

    /**
     * Fails if the dataset was overwritten while a stream read data that no checksum would have shown to be another
     * run's.
     */
    void checkNotOverwritten(boolean unchecked) {
        if (late != null && unchecked) {
            late.awaitCheck(catalog::checkUnchanged);
        }
    }

    /** Returns a view that reads on the calling thread, keeps the chunks of its last reads, and is not to be closed. */
    OpenDataset forOnePass(int keptReads) {
        return new OpenDataset(info, comm, catalog, lookup, chunks.keeping(keptReads), Workers.NONE, costs, late);
    }

    boolean stream() {
        return late != null;
    }

    @Override
    public void close() {
        try (comm;
                chunks) {
            catalog.close();
        }
    }
}
