package org.jadios.hdf5.write;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.hdf5.encode.AttributeMessages;
import org.jadios.hdf5.encode.DenseAttributes;
import org.jadios.hdf5.encode.GroupEncoder;
import org.jadios.hdf5.encode.HeaderEncoder;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.Hdf5Names;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.layout.NodeWidths;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.Hdf5File;
import org.jadios.hdf5.parse.Hdf5Object;
import org.jadios.hdf5.parse.SymbolLookup;
import org.jadios.hdf5.read.RootGroup;
import org.jspecify.annotations.Nullable;

/** Writes the root group of a file in the Steps layout: a link for each step, the count of steps, and the attributes. */
final class SteppedRoot {
    /** Roughly the bytes of an encoded count. */
    private static final int COUNT_BYTES = 64;

    private final GroupEncoder links;
    private final Map<String, byte[]> attributes = new LinkedHashMap<>();
    private List<HeaderMessage> description = List.of();

    /** The messages for attributes that fit in the header, without the count. */
    private @Nullable List<HeaderMessage> inHeader;

    /** The storage of attributes that do not fit there, with a range of counts. */
    private @Nullable DenseAttributes dense;

    private long firstCount;
    private long countLimit;

    /** Starts the root of a new file. */
    SteppedRoot(NodeWidths widths) {
        links = new GroupEncoder(widths, false);
    }

    /** Continues a stored root with some of its steps, and with all that another program has added to it. */
    SteppedRoot(NodeWidths widths, RootGroup stored, long keptSteps) {
        this(widths);
        SymbolLookup lookup = stored.lookup();
        if (lookup != null) {
            links.resume(lookup, Hdf5Names.step(keptSteps - 1));
        } else if (stored.isRelinked()) {
            new TreeMap<>(stored.links()).forEach(links::put);
        } else if (!stored.links().isEmpty()) {
            links.resume(stored.group());
        }
        stored.linksBeyond(keptSteps).forEach(links::remove);
        if (stored.file().isTruncated()) {
            // What these links lead to may lie where the next commit goes.
            stored.links().keySet().stream()
                    .filter(name -> Hdf5Names.stepOf(name) < 0)
                    .forEach(links::remove);
        }
        description = stored.group().description();
        attributes.putAll(stored.attributes().messages());
        attributes.remove(Hdf5Names.STEP_COUNT);
    }

    /**
     * Returns the node widths with which to continue a file. Those of jadios 1 would cost 80 KiB per step, so they give way to
     * the default, unless another program has added a group that depends on them.
     */
    static NodeWidths widthsFor(RootGroup stored, long keptSteps) {
        Hdf5File file = stored.file();
        if (file.stamp() != null || !file.nodeWidths().equals(NodeWidths.OF_JADIOS_1)) {
            return file.nodeWidths();
        }
        Map<String, GroupLink> kept = new HashMap<>(stored.links());
        stored.linksBeyond(keptSteps).forEach(kept::remove);
        kept.keySet().removeIf(name -> file.isTruncated() && Hdf5Names.stepOf(name) < 0);
        Deque<GroupLink> pending = new ArrayDeque<>(kept.values());
        Set<Long> seen = new HashSet<>(Set.of(-1L));
        while (!pending.isEmpty()) {
            long address = pending.remove().address();
            Hdf5Object object = seen.add(address) ? file.object(address) : null;
            if (object != null && object.isGroup()) {
                if (object.symbolTable() != null) {
                    return file.nodeWidths();
                }
                object.links().forEach((name, link) -> {
                    if (!Hdf5Names.isHidden(name)) {
                        pending.add(link);
                    }
                });
            }
        }
        return NodeWidths.DEFAULT;
    }

    void setAttribute(Attribute attribute) {
        attributes.put(attribute.name(), AttributeMessages.encode(attribute.name(), attribute));
        inHeader = null;
        dense = null;
    }

    void addStep(long step, long group) {
        // Otherwise each new link would have all names written again.
        if (links.lacksName(Hdf5Names.step(step))) {
            for (long future = step; future < 2 * step + 16; future++) {
                links.addName(Hdf5Names.step(future));
            }
        }
        links.put(Hdf5Names.step(step), GroupLink.to(group));
    }

    /** Writes what has changed, and returns the root's new address. */
    long write(MetadataBuffer out, long stepCount) {
        if (inHeader == null && (dense == null || stepCount >= countLimit)) {
            storeAttributes(out, stepCount);
        }
        List<HeaderMessage> messages = links.write(out);
        messages.addAll(description);
        if (inHeader != null) {
            messages.addAll(inHeader);
            messages.add(new HeaderMessage(HeaderMessage.ATTRIBUTE, encodeCount(stepCount)));
        } else {
            messages.add(Objects.requireNonNull(dense).writeIndex(out, (int) (stepCount - firstCount)));
        }
        return HeaderEncoder.write(out, messages);
    }

    private void storeAttributes(MetadataBuffer out, long stepCount) {
        if (AttributeMessages.fitInHeader(attributes.values())) {
            inHeader = AttributeMessages.storeShared(out, attributes.values());
            return;
        }
        // With counts that take a quarter as much room as the attributes, writing those again costs little per step.
        long bytes = attributes.values().stream()
                .mapToLong(message -> message.length)
                .sum();
        firstCount = stepCount;
        countLimit = stepCount + 16 + bytes / 4 / COUNT_BYTES;
        List<byte[]> counts = LongStream.range(firstCount, countLimit)
                .mapToObj(SteppedRoot::encodeCount)
                .toList();
        dense = new DenseAttributes(out, attributes, Hdf5Names.STEP_COUNT, counts);
    }

    private static byte[] encodeCount(long count) {
        return AttributeMessages.encode(
                Hdf5Names.STEP_COUNT, Attribute.of(Hdf5Names.STEP_COUNT, DataType.UINT64, count));
    }
}
