# frozen_string_literal: true

RSpec.describe 'suite' do
  it('steady') { step('steady') }
  it('flaky') { step('flaky') }
  it('flaky too') { step('steady_too') }

  ['a+b (c) [d] {e} *? ^$ | \\ / "q" \'r\' ; & # , café'].each do |name|
    it("awkward #{name}") { step('awkward') }
  end
end
