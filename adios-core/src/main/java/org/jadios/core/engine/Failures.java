package org.jadios.core.engine;

import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.NotFoundException;
import org.jadios.RankFailedException;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * Helpers for exceptions: they add context to a message, send a failure from rank 0 to the other ranks with its type, and
 * log warnings.
 */
public final class Failures {
    private record Type(Class<?> name, BiFunction<String, @Nullable Throwable, AdiosException> create) {}

    /** Loaded with the first failure, not with the first open. */
    private static final class Types {
        static final List<Type> ALL = List.of(
                new Type(AdiosException.class, AdiosException::new),
                new Type(UsageException.class, UsageException::new),
                new Type(NotFoundException.class, NotFoundException::new),
                new Type(DamagedException.class, DamagedException::new),
                new Type(UnsupportedException.class, UnsupportedException::new));
    }

    private Failures() {}

    /** Returns the failure with what the caller was doing in front of its message. A user's own passes unchanged. */
    public static RuntimeException within(String context, RuntimeException failure) {
        String message = context + ": " + failure.getMessage();
        if (failure instanceof RankFailedException other) {
            return new RankFailedException(other.rank(), message, failure);
        }
        return failure instanceof AdiosException
                ? Types.ALL.get(typeOf(failure)).create.apply(message, failure)
                : failure;
    }

    /** Returns the text that tells another rank of a failure. */
    public static String describe(Throwable failure) {
        return failure instanceof AdiosException ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    /** Logs something that a user should know and that fails nothing. Logging starts up only when there is some. */
    public static void warn(String message) {
        System.getLogger("org.jadios").log(System.Logger.Level.WARNING, message);
    }

    /** Returns {@code " on rank 3"}, or nothing in a serial program. */
    public static String onRank(Communicator comm) {
        return comm.size() == 1 ? "" : " on rank " + comm.rank();
    }

    /**
     * Runs the work on rank 0 and returns its bytes on every rank, or throws its failure, of the same type, on every
     * rank. Collective.
     */
    public static byte[] fromRoot(Communicator comm, Supplier<byte[]> work) {
        if (comm.size() == 1) {
            return work.get();
        }
        if (comm.rank() != 0) {
            RankMessage.In outcome = new RankMessage.In(comm.broadcast(DataType.INT8, null, 0));
            if (outcome.getBoolean()) {
                return outcome.getBytes();
            }
            throw decode(outcome.getBytes());
        }
        byte[] result;
        try {
            result = Objects.requireNonNull(work.get());
        } catch (RuntimeException | Error e) {
            comm.broadcast(
                    DataType.INT8,
                    new RankMessage.Out().putBoolean(false).putBytes(encode(e)).toArray(),
                    0);
            throw e;
        }
        comm.broadcast(
                DataType.INT8,
                new RankMessage.Out().putBoolean(true).putBytes(result).toArray(),
                0);
        return result;
    }

    /** Like {@link #fromRoot}, for work that has no result. Collective. */
    public static void onRoot(Communicator comm, Runnable work) {
        byte[] unused = fromRoot(comm, () -> {
            work.run();
            return new byte[0];
        });
    }

    /** Returns a failure of rank 0 as a message for the other ranks. */
    public static byte[] encode(Throwable failure) {
        return new RankMessage.Out()
                .putInt(typeOf(failure))
                .putString(describe(failure))
                .toArray();
    }

    /** Returns a new failure of the type and with the text that {@link #encode} was given. */
    public static AdiosException decode(byte[] message) {
        RankMessage.In in = new RankMessage.In(message);
        return Types.ALL.get(in.getInt()).create.apply(in.getString() + " (seen by rank 0)", null);
    }

    private static int typeOf(Throwable failure) {
        int type = Types.ALL.size() - 1;
        while (type > 0 && !Types.ALL.get(type).name.isInstance(failure)) {
            type--;
        }
        return type;
    }
}
