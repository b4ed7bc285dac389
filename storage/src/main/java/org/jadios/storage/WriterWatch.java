package org.jadios.storage;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a dataset's writer is alive, from its lock and its heartbeat (see {@link WriterLock}). Never waits. About a
 * writer on this host it knows at once. About one on another host it learns by being asked repeatedly. Used by one thread
 * at a time.
 */
public final class WriterWatch {
    /** How long a writer may give no sign of life if nobody holds its lock, which may only mean that locks are weak. */
    static final Duration SILENCE_UNLOCKED = Duration.ofSeconds(8);

    /** The same if its lock is held. A server can keep the locks of a crashed host for many minutes. */
    static final Duration SILENCE_LOCKED = Duration.ofSeconds(30);

    /** The tokens of the writers that are open in this process. */
    static final Set<String> OPEN_HERE = ConcurrentHashMap.newKeySet();

    /** The hosts' clocks are trusted to agree only this well. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(2);

    private final StoragePath lockFile;
    private @Nullable OwnerRecord seen;
    private long seenSince;
    private int beatsSeen;
    private boolean seenElsewhere;

    /** What is known of the writer. */
    enum Verdict {
        ALIVE,
        /** It has not been watched for long enough. */
        UNDECIDED,
        /** Its process has ended. */
        DEAD,
        /** It gives no sign of life, but may only be frozen or cut off. */
        SILENT
    }

    /** Starts to watch the writer that uses the given lock file. */
    public WriterWatch(StoragePath lockFile) {
        this.lockFile = lockFile;
    }

    /** Returns whether a writer has left the dataset without closing it. False as long as that cannot be told. */
    public boolean hasDied() {
        OwnerRecord owner = readOwner();
        if (inObjectStore()) {
            Verdict verdict = judgeInObjectStore(owner);
            if (owner == null || (verdict != Verdict.DEAD && verdict != Verdict.SILENT)) {
                return false;
            }
            // A writer that has closed in the meantime has left no record.
            lockFile.expire();
            return owner.isSameBeat(readOwner());
        }
        if (owner == null ? !lockFile.exists() : !owner.isOn(host()) && !isSilent(owner, true)) {
            return false;
        }
        Verdict verdict = judge(owner, lockFile.isUnlocked());
        // A writer that closed in the meantime has left neither file.
        return (verdict == Verdict.DEAD || verdict == Verdict.SILENT) && lockFile.exists();
    }

    /** Returns the {@link WriterLock#token} of the writer, unless there is none or it has died. */
    public Optional<String> liveToken() {
        OwnerRecord owner = lockFile.exists() ? readOwner() : null;
        return owner == null || hasDied() ? Optional.empty() : Optional.of(owner.token());
    }

    /** Returns whether the writer of the given token is alive and all on this host, so that all it wrote can be read here. */
    public boolean isRunningHere(String token) {
        OwnerRecord owner = readOwner();
        return owner != null && owner.token().equals(token) && owner.isOnlyOn(host()) && !hasDied();
    }

    /** Returns whether any call so far has found a writer with ranks on another host, whose bytes can show here late. */
    public boolean hasSeenWriterElsewhere() {
        return seenElsewhere;
    }

    private @Nullable OwnerRecord readOwner() {
        OwnerRecord owner = OwnerRecord.read(OwnerRecord.fileFor(lockFile));
        // An object store shows every host a write at once.
        seenElsewhere |= owner != null && !inObjectStore() && owner.pid() != 0 && !owner.isOnlyOn(host());
        return owner;
    }

    private boolean inObjectStore() {
        return lockFile.storage().isObjectStore();
    }

    private Host host() {
        return Host.of(lockFile);
    }

    /** Judges the writer by its owner file as just read, and by whether its lock is free. */
    Verdict judge(@Nullable OwnerRecord owner, boolean unlocked) {
        if (inObjectStore()) {
            return judgeInObjectStore(owner);
        }
        if (owner == null) {
            return unlocked ? Verdict.DEAD : Verdict.ALIVE;
        }
        if (owner.isOn(host())) {
            if (!unlocked) {
                return Verdict.ALIVE;
            }
            if (!owner.lockIdentity().equals(lockFile.identity().toString()) || !isRunning(owner)) {
                return Verdict.DEAD;
            }
        }
        if (isSilent(owner, unlocked)) {
            return Verdict.SILENT;
        }
        // The first change may be the last beat of a dead writer, which this host's cache had hidden.
        return beatsSeen > 1 ? Verdict.ALIVE : Verdict.UNDECIDED;
    }

    private Verdict judgeInObjectStore(@Nullable OwnerRecord owner) {
        if (owner == null) {
            return Verdict.UNDECIDED;
        }
        if (owner.heartbeat() == OwnerRecord.GONE) {
            return Verdict.DEAD;
        }
        if (!owner.lockIdentity().isEmpty()
                && owner.lockIdentity().equals(host().processTable())
                && !isRunning(owner)) {
            return Verdict.DEAD;
        }
        // A heartbeat can queue behind the parts of an upload, so it gets the longer time.
        if (isSilent(owner, SILENCE_LOCKED, true)) {
            return Verdict.SILENT;
        }
        return beatsSeen > 0 ? Verdict.ALIVE : Verdict.UNDECIDED;
    }

    private boolean isSilent(OwnerRecord owner, boolean unlocked) {
        return isSilent(owner, unlocked ? SILENCE_UNLOCKED : SILENCE_LOCKED, unlocked);
    }

    /** Notes the writer's heartbeat, and returns whether it has stood still for too long. */
    private boolean isSilent(OwnerRecord owner, Duration limit, boolean trustClocks) {
        long now = System.nanoTime();
        if (!owner.isSameBeat(seen)) {
            beatsSeen = seen == null ? 0 : Math.min(2, beatsSeen + 1);
            seen = owner;
            seenSince = now;
        }
        boolean longAgo = owner.heartbeat() > 0
                && System.currentTimeMillis() - owner.heartbeat()
                        > CLOCK_SKEW.plus(limit).toMillis();
        return now - seenSince > host().scaled(limit).toNanos() || (longAgo && beatsSeen == 0 && trustClocks);
    }

    private static boolean isRunning(OwnerRecord owner) {
        if (owner.pid() == Host.processId()) {
            return OPEN_HERE.contains(owner.token());
        }
        // A process that has ended, but that its parent has not collected yet, has no command.
        return ProcessHandle.of(owner.pid())
                .flatMap(process -> process.info().commandLine())
                .isPresent();
    }
}
