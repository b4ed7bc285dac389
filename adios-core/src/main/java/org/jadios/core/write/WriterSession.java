package org.jadios.core.write;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.RankFailedException;
import org.jadios.aggregation.RankGroups;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.Staging;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.TaskFormat;
import org.jadios.core.engine.WriteRequest;
import org.jadios.core.publish.DatasetPaths;
import org.jadios.core.publish.LocalCopy;
import org.jadios.core.publish.Ownership;
import org.jadios.core.write.WriterOpening.Mode;
import org.jadios.storage.Host;
import org.jadios.storage.Interrupts;
import org.jadios.storage.Lease;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Workers;
import org.jspecify.annotations.Nullable;

/**
 * One rank's hold on the storage from a writer's open to its close. It opens the engine's sink in the right place, and does
 * round it what is the same for all engines: ownership, publishing a replacement, and bringing steps to disk.
 */
final class WriterSession {

    private final WriterOpening opening;
    private final Communicator comm;
    private final DatasetPaths paths;
    /** Null if the engine stores files. */
    private final @Nullable Staging staging;

    private final boolean durable;

    /** On rank 0 alone. */
    private @Nullable Ownership ownership;

    /** On rank 0, if the engine writes a local file that is uploaded at the close. */
    private @Nullable LocalCopy localCopy;

    private final boolean inObjectStore;
    private boolean opened;

    /** Whether a commit has begun and not succeeded. In an object store it may have left files, and may still take effect. */
    private volatile boolean inDoubt;

    private @Nullable Lease lease;
    private @Nullable StepSink sink;
    private @Nullable BackgroundSync sync;
    private volatile boolean staged;
    private long steps;

    /** What rank 0 has found and decided when it took the lock. */
    private record Start(
            String token,
            boolean predecessorMayReturn,
            boolean staged,
            String rootDirectory,
            String localFile,
            CutBack cut) {
        byte[] encode() {
            RankMessage.Out out = new RankMessage.Out().putString(token).putBoolean(predecessorMayReturn);
            return cut.writeTo(out.putBoolean(staged).putString(rootDirectory).putString(localFile))
                    .toArray();
        }

        static Start decode(byte[] message) {
            RankMessage.In in = new RankMessage.In(message);
            return new Start(
                    in.getString(),
                    in.getBoolean(),
                    in.getBoolean(),
                    in.getString(),
                    in.getString(),
                    CutBack.readFrom(in));
        }
    }

    private WriterSession(WriterOpening opening, Communicator comm) {
        this.opening = opening;
        this.comm = comm;
        paths = DatasetPaths.of(opening.format(), opening.dataset());
        staging = opening.format().staging();
        inObjectStore = opening.dataset().storage().isObjectStore();
        durable = opening.settings().durability() != Settings.Durability.NONE;
    }

    /** Opens the dataset, with communicators that close with the given one. Collective; the caller announces a failure. */
    static WriterSession open(WriterOpening opening, Communicator writers) {
        return open(opening, writers, null);
    }

    /** Like the other {@code open}. Given a format for tasks, the sink is that format's committer. */
    static WriterSession open(WriterOpening opening, Communicator writers, @Nullable TaskFormat tasks) {
        WriterSession session = new WriterSession(opening, writers.duplicate());
        try {
            session.open(tasks);
            session.opened = true;
            return session;
        } catch (RuntimeException | Error e) {
            // Announced before the draft goes, whose absence the other ranks would report in place of the cause.
            writers.abandon(e);
            session.closeAfterFailedOpen(e);
            if (session.staged && session.ownership == null) {
                throwEarlierFailure(writers, e);
            }
            throw e;
        }
    }

    private static void throwEarlierFailure(Communicator abandoned, Throwable own) {
        try {
            abandoned.barrier();
        } catch (RankFailedException first) {
            if (first.rank() != Communicator.Internal.inRun(abandoned, abandoned.rank())) {
                first.addSuppressed(own);
                throw first;
            }
        }
    }

    /** Opens an engine that stores nothing, and so needs no lock, draft or sync. */
    private void openStaging(Staging engine) {
        if (opening.mode() == Mode.DRAFT && engine.showsSteps()) {
            throw Staging.noFiles(opening.format().name());
        }
        sink = engine.openSink(opening.dataset(), opening.neededSteps(), opening.settings(), comm);
    }

    private void open(@Nullable TaskFormat tasks) {
        if (staging != null) {
            openStaging(staging);
            return;
        }
        RankGroups groups = RankGroups.of(comm);
        long askedAt = System.nanoTime();
        Start start = comm.size() == 1
                ? takeOwnership(1)
                : Start.decode(Failures.fromRoot(
                        comm, () -> takeOwnership(groups.nodeCount()).encode()));
        String token = start.token;
        staged = start.staged;
        lease = ownership != null ? ownership.lease() : new Lease(paths.lockFile(), opening.dataset(), token);
        if (ownership == null) {
            lease.renew(askedAt);
            if (groups.leadsNode() || !start.rootDirectory.equals(workingDirectory())) {
                awaitSharedFolder(lease);
            }
        }
        start.cut.check(opening);
        comm.barrier();

        StoragePath local = start.localFile.isEmpty() ? null : StoragePath.of(Path.of(start.localFile));
        Settings settings = inObjectStore ? opening.settings().withoutSyncs() : opening.settings();
        if (local != null && groups.nodeCount() > 1) {
            settings = settings.writingThroughRoot();
        }
        StoragePath draft = staged && local == null ? lease.guard(paths.draft(token)) : null;
        WriteRequest request = new WriteRequest(
                local != null ? local : draft != null && !inObjectStore ? draft : lease.guard(opening.dataset()),
                inObjectStore ? draft : null,
                opening.dataset().name(),
                opening.mode() == Mode.APPEND && !staged,
                settings,
                comm,
                groups,
                Workers.of(settings.threads(), groups.ranksOnNode()),
                local != null ? Objects.requireNonNull(local.parent()) : paths.folder(),
                token,
                start.predecessorMayReturn,
                opening.advice());
        sink = tasks == null ? opening.format().openSink(request) : tasks.openCommitter(request);
        steps = sink.keptSteps();
        if (settings.durability() == Settings.Durability.CLOSE) {
            sync = new BackgroundSync(comm.duplicate(), sink, BackgroundSync.INTERVAL_NANOS);
        }
        comm.barrier();
        if (comm.size() == 1) {
            owner().opened();
        } else {
            onRoot(() -> owner().opened());
        }
    }

    private static String workingDirectory() {
        return System.getProperty("user.dir");
    }

    private Start takeOwnership(int hosts) {
        Ownership owner = Ownership.take(paths, durable || opening.mode() == Mode.DRAFT, hosts);
        ownership = owner;
        boolean found = owner.hasDataset();
        CutBack cut = found && opening.mode() == Mode.APPEND ? CutBack.plan(opening) : CutBack.NONE;
        boolean stage = opening.mode() == Mode.APPEND ? cut.keepsNothing() : found || opening.mode() == Mode.DRAFT;
        if (stage) {
            owner.stage();
        } else if (found) {
            owner.unshare();
        }
        String localFile = "";
        if (inObjectStore && !opening.format().writesObjects()) {
            localCopy = new LocalCopy(
                    owner.lease().guard(opening.dataset()), opening.settings().localDirectory());
            localFile = localCopy.file().toString();
            if (found && !stage) {
                localCopy.download();
            }
        }
        return new Start(owner.token(), owner.predecessorMayReturn(), stage, workingDirectory(), localFile, cut);
    }

    /** Fails unless this rank sees the owner file that rank 0 has written. If it does not, its data would lie elsewhere. */
    private void awaitSharedFolder(Lease mine) {
        long start = System.nanoTime();
        for (boolean again = false; ; again = true) {
            try {
                if (again) {
                    // NFS remembers that a name was missing until it notices that the folder has changed.
                    List<StoragePath> unused = paths.folder().list();
                }
                mine.confirm();
                return;
            } catch (AdiosException e) {
                if (System.nanoTime() - start
                        > Host.of(paths.dataset()).nameDelay().toNanos()) {
                    throw new AdiosException(
                            "rank %s does not see the files that rank 0 has created in %s. All ranks must share that folder"
                                    .formatted(comm.rank(), paths.folder()),
                            e);
                }
            }
            try {
                Thread.sleep(250);
            } catch (InterruptedException e) {
                throw Interrupts.failure(e);
            }
        }
    }

    private void onRoot(Runnable work) {
        byte[] unused = Failures.fromRoot(comm, () -> {
            work.run();
            return new byte[0];
        });
    }

    private Ownership owner() {
        return Objects.requireNonNull(ownership);
    }

    /** Returns a path whose changes fail once another writer has taken the dataset over. */
    StoragePath guard(StoragePath path) {
        return Objects.requireNonNull(lease).guard(path);
    }

    StepSink sink() {
        return Objects.requireNonNull(sink);
    }

    /** Returns whether the steps go to a draft that has not been published. */
    boolean isStaged() {
        return staged;
    }

    /** Throws the failure of a sync in the background. */
    void checkSyncs() {
        if (sync != null) {
            sync.check();
        }
    }

    /** On rank 0, in each collective call: fails if another writer has taken the dataset over. */
    void checkLease() {
        if (staging == null) {
            owner().lease().check();
        }
    }

    /** On the other ranks: notes that rank 0 has checked its lease since the given {@link System#nanoTime}. */
    void renewLease(long askedAt) {
        if (lease != null) {
            lease.renew(askedAt);
        }
    }

    /** Commits a step, and with the first one replaces the old dataset. Collective. */
    void commit(StepSink.Step step) {
        if (ownership != null) {
            ownership.checkStillOurs();
        }
        inDoubt = true;
        sink().commit(step);
        inDoubt = false;

        steps++;
        if (staged && opening.mode() != Mode.DRAFT) {
            publish();
        } else if (sync != null) {
            sync.committed(steps);
        }
    }

    /** Makes the draft the dataset. Whatever the durability, the old one goes only once the new is on disk. Collective. */
    void publish() {
        if (!staged) {
            return;
        }
        awaitSyncs();
        sink().sync();
        comm.barrier();
        if (comm.size() == 1) {
            publishOnRoot();
        } else {
            onRoot(this::publishOnRoot);
        }
        staged = false;
        if (!inObjectStore) {
            sink().moved(Objects.requireNonNull(lease).guard(opening.dataset()));
        }
    }

    private void publishOnRoot() {
        sink().markSynced(steps);
        inDoubt = true;
        if (inObjectStore) {
            sink().publish();
        }
        owner().publish();
        inDoubt = false;
    }

    /** With {@code Durability=Close}, waits until all ranks have all steps on disk, wherever their programs are. */
    void awaitSyncs() {
        if (sync != null) {
            sync.await();
        }
    }

    /** Closes this rank's files. Rank 0 discards a draft that was not published, and gives the dataset up. Local. */
    void close() {
        if (localCopy != null) {
            closeAndUpload(localCopy);
            return;
        }
        if (sync != null) {
            sync.stop();
        }
        boolean lostData = sync != null && sync.hasLostData();
        if (lostData) {
            sink().syncFailed();
        }
        try (StepSink closing = sink()) {
            // While the files are open, no other file can get their identity.
            if (ownership != null) {
                ownership.checkStillOurs();
            }
        } catch (RuntimeException | Error e) {
            releaseUnclosedAfter(e);
            throw e;
        }
        release(!lostData && !(inObjectStore && inDoubt));
        if (sync != null) {
            sync.checkUnreported();
        }
    }

    private void closeAndUpload(LocalCopy copy) {
        boolean wanted = opened && !staged;
        try {
            try {
                sink().close();
            } catch (RuntimeException e) {
                if (wanted) {
                    throw copy.keptAfter(e);
                }
                copy.discard();
                throw e;
            }
            if (wanted) {
                copy.upload();
            } else {
                copy.discard();
            }
        } catch (RuntimeException | Error e) {
            releaseUnclosedAfter(e);
            throw e;
        }
        release(true);
    }

    /** Closes after a failure, to which it adds its own, and returns that failure. */
    <T extends Throwable> T closeAfter(T failure) {
        try {
            close();
        } catch (RuntimeException second) {
            failure.addSuppressed(second);
        }
        return failure;
    }

    private void release(boolean closed) {
        if (ownership != null) {
            ownership.release(closed);
        }
    }

    /** Gives the dataset up as a crash would, and adds a failure of that to the given one. */
    private void releaseUnclosedAfter(Throwable failure) {
        try {
            release(false);
        } catch (RuntimeException second) {
            failure.addSuppressed(second);
        }
    }

    private void closeAfterFailedOpen(Throwable failure) {
        if (sink != null) {
            closeAfter(failure);
        } else if (ownership != null) {
            ownership.releaseAfter(failure);
            if (localCopy != null) {
                localCopy.discard();
            }
        }
    }
}
