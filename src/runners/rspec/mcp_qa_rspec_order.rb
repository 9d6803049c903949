# frozen_string_literal: true

# An ordering for RSpec that keeps to mcp-qa's selection, and leaves out all else.
class McpQaOrder
  def self.install(selection)
    order = new(selection)
    # Registering it would lose to the user's own order, which is set later.
    RSpec.configuration.ordering_registry.define_singleton_method(:fetch) { |*| order }
  end

  def initialize(selection)
    ids = selection.map { |test| test['names'].first }
    @places = ids.each_index.group_by { |place| ids[place] }
  end

  def selects?(example)
    @places.key?(example.id)
  end

  # It is given the groups of one level, or the examples of one group.
  def order(items)
    items.flat_map { |item| executions(item) }.sort_by(&:last).map(&:first)
  end

  private

  # Each with its place. A group stands where its last example does.
  def executions(item)
    unless item.is_a?(RSpec::Core::Example)
      examples = item.descendants.flat_map(&:examples)
      return [[item, examples.flat_map { |example| @places.fetch(example.id, []) }.max || -1]]
    end
    @places.fetch(item.id, []).each_with_index.map { |place, index| [index.zero? ? item : item.duplicate_with, place] }
  end
end
