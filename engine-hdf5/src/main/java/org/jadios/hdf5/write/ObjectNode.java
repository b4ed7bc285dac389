package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jadios.hdf5.encode.AttributeMessages;
import org.jadios.hdf5.encode.GroupEncoder;
import org.jadios.hdf5.encode.HeaderEncoder;
import org.jadios.hdf5.encode.MetadataBuffer;
import org.jadios.hdf5.layout.HeaderMessage;
import org.jadios.hdf5.parse.GroupLink;
import org.jspecify.annotations.Nullable;

/**
 * A group or dataset of the file that is being written, as rank 0 keeps it in memory. When it changes it is written at a new
 * address, and so is every group above it.
 */
final class ObjectNode {
    private final @Nullable GroupEncoder links;
    private final Map<String, ObjectNode> members = new LinkedHashMap<>();
    private final Set<String> changedMembers = new LinkedHashSet<>();
    private final Map<String, byte[]> attributes = new LinkedHashMap<>();
    private List<HeaderMessage> description;
    private @Nullable List<HeaderMessage> attributeMessages;
    private boolean attributesAreShared;
    private @Nullable ObjectNode parent;
    private String name = "";
    private long address = MetadataBuffer.UNDEFINED;
    private boolean changed = true;

    private ObjectNode(@Nullable GroupEncoder links, List<HeaderMessage> description) {
        this.links = links;
        this.description = description;
    }

    static ObjectNode group(GroupEncoder links) {
        return new ObjectNode(links, List.of());
    }

    static ObjectNode dataset(List<HeaderMessage> description) {
        return new ObjectNode(null, description);
    }

    /** Returns the group that holds the object at a path below this group, and creates the groups that are missing. */
    ObjectNode parentOf(String path, Supplier<GroupEncoder> newGroup) {
        ObjectNode group = this;
        for (int from = 0, slash = path.indexOf('/'); slash >= 0; from = slash + 1, slash = path.indexOf('/', from)) {
            String part = path.substring(from, slash);
            ObjectNode next = group.members.get(part);
            group = next != null ? next : group.add(part, group(newGroup.get()));
        }
        return group;
    }

    /** Adds or replaces a member of this group, and returns it. */
    ObjectNode add(String memberName, ObjectNode member) {
        members.put(memberName, member);
        member.parent = this;
        member.name = memberName;
        member.markChanged();
        return member;
    }

    /** Links an object that is written already, and never changes, into this group. */
    void link(String memberName, long objectAddress) {
        Objects.requireNonNull(links).put(memberName, GroupLink.to(objectAddress));
        markChanged();
    }

    /** Adds or replaces an encoded attribute. */
    void setAttribute(String attributeName, byte[] message) {
        attributes.put(attributeName, message);
        attributeMessages = null;
        markChanged();
    }

    private void markChanged() {
        changed = true;
        if (parent != null && parent.changedMembers.add(name)) {
            parent.markChanged();
        }
    }

    /** Writes this object and those below it, as far as they have changed, and returns its address. */
    long write(MetadataBuffer out) {
        if (!changed) {
            return address;
        }
        List<HeaderMessage> messages = new ArrayList<>(description);
        if (links != null) {
            for (String memberName : changedMembers) {
                links.put(
                        memberName,
                        GroupLink.to(
                                Objects.requireNonNull(members.get(memberName)).write(out)));
            }
            changedMembers.clear();
            messages.addAll(links.write(out));
        }
        messages.addAll(storeAttributes(out));
        address = HeaderEncoder.write(out, messages);
        changed = false;
        return address;
    }

    /** An object that is written a second time will be again, so from then on its versions share their attributes. */
    private List<HeaderMessage> storeAttributes(MetadataBuffer out) {
        boolean rewritten = address != MetadataBuffer.UNDEFINED;
        if (attributeMessages == null || (rewritten && !attributesAreShared)) {
            boolean inHeader = AttributeMessages.fitInHeader(attributes.values());
            attributeMessages = rewritten && inHeader
                    ? AttributeMessages.storeShared(out, attributes.values())
                    : AttributeMessages.store(out, attributes);
            attributesAreShared = rewritten || !inHeader;
        }
        return attributeMessages;
    }
}
