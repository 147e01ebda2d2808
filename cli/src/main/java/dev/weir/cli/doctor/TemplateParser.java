package dev.weir.cli.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads a template into the tree that its JSON form would give. Jackson's YAML reader will not do,
 * since it drops tags and does not follow aliases.
 */
final class TemplateParser {
  private static final int MAX_MIB = 2;
  private static final int MAX_DEPTH = 100;
  private static final int MAX_VALUES = 500_000;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private int values;

  private TemplateParser() {}

  static JsonNode parse(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes((MAX_MIB << 20) + 1);
    try {
      return parse(bytes);
    } catch (DoctorInputException refusal) {
      throw OtherTools.adviceFor(new String(bytes, ISO_8859_1))
          .map(DoctorInputException::new)
          .orElse(refusal);
    }
  }

  private static JsonNode parse(byte[] bytes) throws IOException {
    if (bytes.length > MAX_MIB << 20) {
      throw new DoctorInputException("it is larger than " + MAX_MIB + " MiB");
    }
    StringWriter decoded = new StringWriter();
    try {
      new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(decoded);
    } catch (CharacterCodingException e) {
      throw new DoctorInputException("it is not UTF-8 text");
    }
    String text = decoded.toString();
    JsonNode file = tree(text);
    // As aws cloudformation get-template prints it, whole or with --query TemplateBody.
    JsonNode root = file.has("TemplateBody") ? file.path("TemplateBody") : file;
    if (root.isTextual() && (file.isObject() || text.stripLeading().startsWith("\""))) {
      try {
        root = tree(root.asText());
      } catch (DoctorInputException e) {
        throw new DoctorInputException("in its TemplateBody, " + e.getMessage());
      }
    }
    if (!root.path("Resources").isObject()) {
      throw new DoctorInputException("it is not a CloudFormation template: it has no Resources");
    }
    return root;
  }

  private static JsonNode tree(String text) {
    return text.stripLeading().startsWith("{") ? json(text) : yaml(text);
  }

  private static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (StreamConstraintsException e) {
      throw new DoctorInputException("it is over a limit: " + e.getOriginalMessage());
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String line = at == null ? "" : "line " + at.getLineNr() + ": ";
      throw new DoctorInputException(line + "not valid JSON: " + e.getOriginalMessage());
    }
  }

  private static JsonNode yaml(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(MAX_VALUES); // What they expand to is counted below.
    try {
      Node root = new Yaml(options).compose(new StringReader(text));
      return root == null ? NODES.missingNode() : new TemplateParser().convert(root, 0);
    } catch (MarkedYAMLException e) {
      String context = e.getContext() == null ? "" : e.getContext() + ", ";
      int line = e.getProblemMark().getLine() + 1;
      throw new DoctorInputException(
          "line " + line + ": not valid YAML: " + context + e.getProblem());
    } catch (YAMLException e) {
      throw new DoctorInputException("it cannot be read as YAML: " + e.getMessage());
    }
  }

  private JsonNode convert(Node node, int depth) {
    if (depth > MAX_DEPTH) {
      throw refuse(node, "it nests deeper than " + MAX_DEPTH + " levels");
    }
    if (++values > MAX_VALUES) {
      throw refuse(node, "it has over " + MAX_VALUES + " values once aliases are expanded");
    }
    JsonNode value;
    if (node instanceof MappingNode mapping) {
      value = object(mapping, depth);
    } else if (node instanceof SequenceNode sequence) {
      ArrayNode array = NODES.arrayNode();
      sequence.getValue().forEach(item -> array.add(convert(item, depth + 1)));
      value = array;
    } else {
      value = scalar((ScalarNode) node);
    }
    String tag = node.getTag().getValue();
    if (!tag.startsWith("!")) {
      return value;
    }
    String name = tag.substring(1);
    boolean bare = name.equals("Ref") || name.equals("Condition");
    return NODES.objectNode().set(bare ? name : "Fn::" + name, value);
  }

  private static JsonNode scalar(ScalarNode node) {
    if (node.getTag().equals(Tag.BOOL)) {
      return NODES.booleanNode(node.getValue().matches("(?i)true|yes|on"));
    }
    return node.getTag().equals(Tag.NULL) ? NODES.nullNode() : NODES.textNode(node.getValue());
  }

  private ObjectNode object(MappingNode mapping, int depth) {
    ObjectNode object = NODES.objectNode();
    List<Node> merged = new ArrayList<>();
    for (NodeTuple entry : mapping.getValue()) {
      Node value = entry.getValueNode();
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw refuse(entry.getKeyNode(), "a key must be text");
      }
      if (key.getTag().equals(Tag.MERGE)) {
        merged.addAll(value instanceof SequenceNode list ? list.getValue() : List.of(value));
      } else if (object.replace(key.getValue(), convert(value, depth + 1)) != null) {
        throw refuse(key, "the key " + key.getValue() + " appears twice");
      }
    }
    for (Node source : merged) {
      if (!(source instanceof MappingNode)) {
        throw refuse(source, "only a map can be merged with <<");
      }
      convert(source, depth + 1)
          .properties()
          .forEach(entry -> object.putIfAbsent(entry.getKey(), entry.getValue()));
    }
    return object;
  }

  private static DoctorInputException refuse(Node node, String why) {
    return new DoctorInputException("line " + (node.getStartMark().getLine() + 1) + ": " + why);
  }
}
