package org.jadios.core;

import java.util.Optional;
import java.util.function.Supplier;
import org.jadios.Communicator;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.publish.DatasetView;
import org.jadios.core.read.PollDeadline;
import org.jadios.storage.StoragePath;

/** A dataset that a reader is about to open: its format, and where its files are while one dataset replaces another. */
record FoundDataset(Format format, DatasetView view) {
    /** Finds the dataset that is valid now, which must exist. */
    static FoundDataset published(StoragePath dataset) {
        DatasetView.prefetch(dataset, Formats.all());
        DatasetView view = DatasetView.published(dataset);
        Optional<Format> format = Formats.find(view.path(dataset));
        if (format.isPresent()) {
            return new FoundDataset(format.get(), view);
        }
        // A replacement may have begun between the two questions.
        dataset.expire();
        view = DatasetView.published(dataset);
        return new FoundDataset(Formats.of(view.path(dataset)), view);
    }

    /** Finds the run for a stream to follow, which is that of the latest writer. Waits up to {@code OpenTimeoutSecs} for one. */
    static FoundDataset newestRun(StoragePath dataset, Settings settings) {
        PollDeadline deadline =
                new PollDeadline(settings.openTimeout(), settings.pollInterval().orElse(null), System.nanoTime());
        boolean waiting = true;
        DatasetView.prefetch(dataset, Formats.all());
        while (waiting
                && Formats.find(DatasetView.published(dataset).path(dataset)).isEmpty()) {
            waiting = deadline.pause();
            dataset.expire();
            DatasetView.prefetch(dataset, Formats.all());
        }
        Format old;
        try {
            old = published(dataset).format;
        } catch (RuntimeException e) {
            throw waiting
                    ? e
                    : Failures.within(
                            "no dataset came within OpenTimeoutSecs = "
                                    + settings.openTimeout().toMillis() / 1000.0,
                            e);
        }
        for (Format format : Formats.all()) {
            String token = format.equals(old) || (format.folderLayout() != null && dataset.isFolder())
                    ? DatasetView.liveDraft(format, dataset)
                    : "";
            if (!token.isEmpty()) {
                return new FoundDataset(format, new DatasetView(false, token));
            }
        }
        // The draft may have been published just now.
        dataset.expire();
        return published(dataset);
    }

    /** Like {@link #published(StoragePath)}, on rank 0 for all ranks. Collective. */
    static FoundDataset published(Communicator comm, StoragePath dataset) {
        return comm.size() == 1 ? published(dataset) : onRoot(comm, () -> published(dataset));
    }

    /** Has rank 0 search, and returns its result on every rank. Collective. */
    static FoundDataset onRoot(Communicator comm, Supplier<FoundDataset> search) {
        if (comm.size() == 1) {
            return search.get();
        }
        RankMessage.In message = new RankMessage.In(Failures.fromRoot(comm, () -> {
            FoundDataset found = search.get();
            return found.view
                    .writeTo(new RankMessage.Out().putString(found.format.name()))
                    .toArray();
        }));
        return new FoundDataset(Formats.named(message.getString()), DatasetView.readFrom(message));
    }

    /** Returns the path through which to read the dataset of the given name. */
    StoragePath pathOf(StoragePath dataset) {
        return view.path(format, dataset);
    }
}
