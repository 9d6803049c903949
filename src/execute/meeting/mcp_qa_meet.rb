# frozen_string_literal: true

# Ruby loads this ahead of every program of the command. A runner is handed to a stand-in.
module McpQaMeeting
  module_function

  def meet
    runners, *stand_in = File.read(File.join(__dir__, 'settings.txt'), encoding: 'UTF-8').split("\n")
    # `bundle exec` loads its program in the same process.
    is_bundled = File.basename($PROGRAM_NAME).match?(/\Abundler?[\d.]*\z/) && ARGV.first == 'exec'
    program, *arguments = is_bundled ? ARGV.drop(1) : [$PROGRAM_NAME, *ARGV]
    name = runners.split.find { |pattern| names?(pattern, program.to_s) }
    return unless name

    words = command_line
    exec(*stand_in, name, (words.size - arguments.size).to_s, *words)
  end

  # A script that is given on the command line is known by the library that it requires.
  def names?(pattern, program)
    return File.fnmatch?(pattern, File.basename(program)) unless program == '-e'

    pattern.include?('/') && command_line.any? { |word| word.include?(pattern) }
  end

  # With the interpreter's own flags. Only Linux tells them, so elsewhere the load path stands for them.
  def command_line
    ruby = RbConfig.ruby
    return [ruby, *File.binread('/proc/self/cmdline').split("\0", -1)[1..-2]] if File.exist?('/proc/self/cmdline')

    [ruby, *$LOAD_PATH.map { |folder| "-I#{folder}" }, $PROGRAM_NAME, *ARGV]
  end
end

require 'rbconfig'
McpQaMeeting.meet
