package org.jadios.sst.net;

import static java.util.Map.entry;

import java.time.Duration;
import java.util.List;
import org.jadios.core.config.EngineParameter;
import org.jadios.parameter.ConfigEntry;

/** The parameters of the SST engine. All but {@code PeerTimeoutSecs} are ADIOS2's. */
public final class SstParameters {
    /** Which readers get a step. */
    public enum Distribution {
        ALL_TO_ALL,
        ROUND_ROBIN,
        ON_DEMAND
    }

    /** How many readers a writer's open waits for. */
    public static final EngineParameter<Integer> RENDEZVOUS_READERS =
            new EngineParameter<>("RendezvousReaderCount", 1, ConfigEntry::count);

    /** The most steps that a writer holds, or 0 to leave the bound to its memory. */
    public static final EngineParameter<Integer> QUEUE_LIMIT =
            new EngineParameter<>("QueueLimit", 0, ConfigEntry::count);

    /** Whether a writer whose queue is full drops the new step, where it would otherwise wait. */
    public static final EngineParameter<Boolean> DISCARDS = new EngineParameter<>(
            "QueueFullPolicy", false, given -> given.choice(List.of(entry("Block", false), entry("Discard", true))));

    /** How many finished steps a writer keeps for readers that join late. */
    public static final EngineParameter<Integer> RESERVE_LIMIT =
            new EngineParameter<>("ReserveQueueLimit", 0, ConfigEntry::count);

    /** Whether a writer keeps its first step for every reader that joins late. */
    public static final EngineParameter<Boolean> KEEPS_FIRST_STEP =
            new EngineParameter<>("FirstTimestepPrecious", false, ConfigEntry::flag);

    /** Whether a reader skips to the newest step that it has been given. */
    public static final EngineParameter<Boolean> LATEST_STEP_ONLY =
            new EngineParameter<>("AlwaysProvideLatestTimestep", false, ConfigEntry::flag);

    /** Which readers get a step. */
    public static final EngineParameter<Distribution> DISTRIBUTION = new EngineParameter<>(
            "StepDistributionMode",
            Distribution.ALL_TO_ALL,
            given -> given.choice(List.of(
                    entry("AllToAll", Distribution.ALL_TO_ALL),
                    entry("RoundRobin", Distribution.ROUND_ROBIN),
                    entry("OnDemand", Distribution.ON_DEMAND))));

    /** The name or IPv4 address of the interface on which a writer listens, or nothing for loopback. */
    public static final EngineParameter<String> INTERFACE =
            new EngineParameter<>("NetworkInterface", "", given -> given.value().strip());

    /** Whether writer and reader meet through a contact file, which is the only way that jadios has. */
    public static final EngineParameter<Boolean> REGISTERS_BY_FILE = new EngineParameter<>(
            "RegistrationMethod", true, given -> given.normalizedValue().equals("file"));

    /** How long a peer may be silent before it counts as dead. */
    public static final EngineParameter<Duration> PEER_TIMEOUT =
            new EngineParameter<>("PeerTimeoutSecs", Duration.ofSeconds(60), SstParameters::peerTimeout);

    /** The default of the core's {@code OpenTimeoutSecs} for this engine. */
    public static final Duration OPEN_TIMEOUT = Duration.ofSeconds(60);

    /** All of them. */
    public static final List<EngineParameter<?>> ALL = List.of(
            RENDEZVOUS_READERS,
            QUEUE_LIMIT,
            DISCARDS,
            RESERVE_LIMIT,
            KEEPS_FIRST_STEP,
            LATEST_STEP_ONLY,
            DISTRIBUTION,
            INTERFACE,
            REGISTERS_BY_FILE,
            PEER_TIMEOUT);

    private SstParameters() {}

    private static Duration peerTimeout(ConfigEntry given) {
        Duration time = given.seconds();
        if (time.toMillis() < 100) {
            throw given.invalid("at least 0.1 seconds");
        }
        return time;
    }
}
