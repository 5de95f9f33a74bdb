ringsmith_layer(rlwe
  SOURCES
    Embedding.cpp ErrorTable.cpp MixedRadix.cpp Noise.cpp Random.cpp RingLwe.cpp RingScheme.cpp
    Sampler.cpp SamplingKernels.cpp Sanitizer.cpp SecretKey.cpp
  SOURCES32
    slots/CompositeCodec.cpp slots/PeriodCodec.cpp slots/PrimeCodec.cpp slots/SlotTables.cpp
  KERNELS
    MixedRadixKernels.h DigitsToWords MixedRadixDigits
    SamplingKernels.h AddLineErrors AddScaledPower AddSmall Keystream SampleLineErrors
      SampleNarrowError SampleTernary SampleUniform SampleWideError UndoAutomorphism
    SanitizerKernels.h AddOutputs LiftNoise MultiplyByPublicKey
    slots/TransformKernels.h FindLargeValues SmallToReals TransformLayers<ComplexNumbers>
      TransformLayers<PlainPrimes>
  KERNELS32
    SamplingKernels.h ExpandUniform ExpandUniforms
    slots/BitKernels.h AddCosetValues AddLineParities BitMatrixProduct CirculantProduct ClearPivots
      GatherBits MixPackedRows)
