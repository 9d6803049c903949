# frozen_string_literal: true

require 'json'
require 'securerandom'
require_relative 'mcp_qa_rspec_order'

# Tells mcp-qa how the examples went, and selects them.
class McpQaListener
  SELECTION = File.join(__dir__, 'selection.json')
  SETTINGS = JSON.parse(File.read(File.join(__dir__, 'settings.json')))
  STATUSES = { passed: 'passed', failed: 'failed', pending: 'skipped' }.freeze

  def initialize
    @name = File.join(__dir__, 'results', SecureRandom.hex(8))
    File.write("#{@name}.notes", '{}')
    @selection = JSON.parse(File.read(SELECTION, encoding: 'UTF-8')) if File.exist?(SELECTION)
    McpQaOrder.install(@selection) if SETTINGS['is_exact']
  end

  # Runs after the files have loaded, and before the first example.
  def start(configuration)
    # With none selected, all are listed as skipped.
    @listed = @selection&.empty? ? examples : []
    narrow if @selection
    @configuration = configuration
    @selected = examples | @listed
    configuration.reporter.register_listener(self, :dump_summary)
  end

  def dump_summary(summary)
    tests = (summary.examples | @listed).map { |example| describe(example) }
    File.write("#{@name}.json", JSON.generate(results: { tool: { name: 'rspec' }, tests: tests }))
    File.write("#{@name}.notes", JSON.generate(notes(summary)))
  end

  private

  def groups
    RSpec.world.example_groups.flat_map(&:descendants)
  end

  def examples
    groups.flat_map { |group| RSpec.world.filtered_examples[group] }
  end

  # An id is a position, which can shift, so a rerun selects every example that was declared on the same line.
  def selects?(example)
    return RSpec.configuration.ordering_registry.fetch(:global).selects?(example) if SETTINGS['is_exact']

    (@lines ||= @selection.group_by { |test| test['shared_code'] }).key?(shared_code(example))
  end

  def narrow
    groups.each do |group|
      RSpec.world.filtered_examples[group].select! { |example| selects?(example) }
      # A group remembers its examples, and would run its hooks for none.
      group.instance_variable_set(:@descendant_filtered_examples, nil)
    end
    # A few examples would miss SimpleCov's threshold. It checks that only in the process that it names here.
    SimpleCov.pid = nil if defined?(SimpleCov) && SimpleCov.respond_to?(:pid=)
  end

  def notes(summary)
    failed_outside = summary.errors_outside_of_examples_count.positive? || RSpec.world.non_example_failure
    holds_back = SETTINGS['to_the_end'] && summary.failed_examples.any? && !failed_outside
    {
      ended: true, tests: (summary.examples | @selected).map { |example| note(example) },
      errors: failed_outside ? ['a hook or a file, which the log names'] : [],
      held_back_code: holds_back && hold_back_code, own_files: own_files, root: ['.', '/']
    }
  end

  # SimpleCov and other checks in `at_exit` then run as after a green suite.
  def hold_back_code
    @configuration.error_exit_code ||= @configuration.failure_exit_code if @configuration.respond_to?(:error_exit_code)
    # A setter would lose to the command's own option.
    @configuration.force(failure_exit_code: 0)
    true
  end

  def note(example)
    {
      classname: file(example), name: text(example.full_description),
      selector: { container: file(example), names: [example.id], shared_code: shared_code(example) },
      is_unreached: example.execution_result.status.nil? && @listed.empty?
    }
  end

  # A shared example is declared in another file than the one that runs it.
  def shared_code(example)
    text("#{file(example)} #{example.location}")
  end

  def describe(example)
    result = example.execution_result
    {
      name: text(example.full_description), filePath: file(example), status: STATUSES.fetch(result.status, 'skipped'),
      duration: result.run_time.to_f * 1000, **complaint(example)
    }
  end

  def file(example)
    example.metadata[:rerun_file_path].delete_prefix('./')
  end

  def complaint(example)
    error = example.execution_result.exception
    return { message: text(example.execution_result.pending_message) } unless error

    frames = @configuration.backtrace_formatter.format_backtrace(error.backtrace || [], example.metadata)
    { message: text(error.message), trace: text([error.class, *frames.map { |frame| "# #{frame}" }].join("\n")) }
  end

  def text(value)
    value.to_s.dup.force_encoding('UTF-8').scrub
  end

  def own_files
    outputs = @configuration.formatters.select { |formatter| formatter.respond_to?(:output) }.map(&:output)
    files = outputs.grep(File).map(&:path) << @configuration.example_status_persistence_file_path
    files << SimpleCov.coverage_path if defined?(SimpleCov) && SimpleCov.respond_to?(:coverage_path)
    files.compact.map { |file| File.expand_path(file) }
  end
end

# An RSpec that an example starts must not load this file.
ENV['SPEC_OPTS'] = ENV.fetch('SPEC_OPTS', '').sub(/--require (?!.* --require ).*\z/m, '')

if (seed = McpQaListener::SETTINGS['random_seed'])
  srand(seed)
  # Setting RSpec's own seed in the usual way would also shuffle a suite that has an order.
  RSpec.configuration.ordering_manager.instance_variable_set(:@seed, seed)
end

listener = McpQaListener.new
RSpec.configure do |configuration|
  configuration.prepend_before(:suite) { listener.start(configuration) }
end
