package org.jadios.hdf5.write;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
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
import org.jadios.hdf5.layout.NetcdfNames;
import org.jadios.hdf5.parse.GroupLink;
import org.jadios.hdf5.parse.Hdf5Object;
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
    private byte @Nullable [] dimensionList;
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

    /** Returns a dataset that is yet to be {@linkplain #describe described}. */
    static ObjectNode dataset() {
        return new ObjectNode(null, List.of());
    }

    /** Returns the node of a stored object, which is a group if it is given links. */
    static ObjectNode stored(Hdf5Object object, @Nullable GroupEncoder links) {
        ObjectNode node = new ObjectNode(links, object.description());
        node.attributes.putAll(object.attributes().messages());
        node.address = object.address();
        node.changed = false;
        return node;
    }

    boolean isGroup() {
        return links != null;
    }

    /** Returns the path below the root. */
    String path() {
        return parent == null || parent.parent == null ? name : parent.path() + "/" + name;
    }

    @Nullable
    ObjectNode member(String memberName) {
        return members.get(memberName);
    }

    Map<String, ObjectNode> members() {
        return Collections.unmodifiableMap(members);
    }

    /** Returns the encoded attributes by name. */
    Map<String, byte[]> attributes() {
        return Collections.unmodifiableMap(attributes);
    }

    /** Returns whether this group has a link of that name, which may be a soft one and so no member. */
    boolean hasLink(String linkName) {
        return members.containsKey(linkName) || (links != null && links.links().containsKey(linkName));
    }

    /** Returns whether this is a group below which there is nothing but groups. */
    boolean holdsOnlyAttributes() {
        return links != null
                && members.keySet().containsAll(links.links().keySet())
                && members.values().stream().allMatch(ObjectNode::holdsOnlyAttributes);
    }

    /** Returns whether this is a group without links or attributes, and not the root. */
    boolean isEmptyGroup() {
        return parent != null && members.isEmpty() && attributes.isEmpty() && holdsOnlyAttributes();
    }

    /** Sets the messages that describe a dataset. */
    void describe(List<HeaderMessage> messages) {
        description = messages;
        markChanged();
    }

    /** Replaces the message of the same type in a dataset's description. */
    void replace(HeaderMessage message) {
        if (description.stream()
                .noneMatch(old -> old.type() == message.type() && Arrays.equals(old.content(), message.content()))) {
            describe(description.stream()
                    .map(old -> old.type() == message.type() ? message : old)
                    .toList());
        }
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
        adopt(memberName, member);
        member.markChanged();
        return member;
    }

    /** Notes the node that one of this group's stored links leads to. */
    void adopt(String memberName, ObjectNode member) {
        members.put(memberName, member);
        member.parent = this;
        member.name = memberName;
    }

    /** Removes this object from its group, and returns that. */
    @Nullable
    ObjectNode detach() {
        ObjectNode group = parent;
        if (group != null) {
            group.members.remove(name);
            group.changedMembers.remove(name);
            Objects.requireNonNull(group.links).remove(name);
            group.markChanged();
            parent = null;
        }
        return group;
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

    void removeAttribute(String attributeName) {
        if (attributes.remove(attributeName) != null) {
            attributeMessages = null;
            markChanged();
        }
    }

    /** Sets the encoded attribute that refers to a dataset's dimensions, which changes whenever one of those moves. */
    void setDimensionList(byte[] message) {
        removeAttribute(NetcdfNames.DIMENSION_LIST);
        dimensionList = message;
        markChanged();
    }

    void markChanged() {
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
        if (dimensionList != null && !AttributeMessages.fitInHeader(attributes.values())) {
            Map<String, byte[]> all = new HashMap<>(attributes);
            all.put(NetcdfNames.DIMENSION_LIST, dimensionList);
            return AttributeMessages.store(out, all);
        }
        boolean rewritten = address != MetadataBuffer.UNDEFINED || dimensionList != null;
        if (attributeMessages == null || (rewritten && !attributesAreShared)) {
            boolean inHeader = AttributeMessages.fitInHeader(attributes.values());
            attributeMessages = rewritten && inHeader
                    ? AttributeMessages.storeShared(out, attributes.values())
                    : AttributeMessages.store(out, attributes);
            attributesAreShared = rewritten || !inHeader;
        }
        if (dimensionList == null) {
            return attributeMessages;
        }
        List<HeaderMessage> messages = new ArrayList<>(attributeMessages);
        messages.add(new HeaderMessage(HeaderMessage.ATTRIBUTE, dimensionList));
        return messages;
    }
}
